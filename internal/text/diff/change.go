package diff

// Version is one side of a raw tree difference. The zero Version is an absent file.
type Version struct {
	Mode string // as git writes it: 100644, 100755, 120000 or 160000
	ID   string
}

// Exists reports whether the path is there on this side.
func (v Version) Exists() bool { return v.ID != "" }

// IsFile reports whether this side is a regular file, not a link or a submodule.
func (v Version) IsFile() bool { return v.Mode == "100644" || v.Mode == "100755" }

// Change is one path of a raw tree difference. A rename is two changes.
type Change struct {
	Path     string
	Old, New Version
}
