package config

// Initial is what init writes for a new project. It differs from Default where a
// new value would change what passes in a project whose settings leave the key out.
func Initial(language Language) Config {
	cfg := Default(language)
	cfg.Gate.Exempt = append(cfg.Gate.Exempt, "README.md", "docs/**/*.{png,jpg,jpeg,gif,webp,svg}")
	return cfg
}
