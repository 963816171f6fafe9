package backend

// LacksModel reports whether the back end is a tool that is never started until a model is chosen for it.
func (b *Backend) LacksModel() bool {
	c, ok := b.via.(*cli)
	return ok && c.spec.NeedsModel && c.model == ""
}
