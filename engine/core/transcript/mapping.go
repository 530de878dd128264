package transcript

// Mapping describes a log of the user's own by gjson paths.
type Mapping struct {
	Name     string `toml:"name" json:"name"`
	Messages string `toml:"messages" json:"messages,omitempty"`
	Role     string `toml:"role" json:"role"`
	Text     string `toml:"text" json:"text"`
	Time     string `toml:"time" json:"time,omitempty"`
	Chat     string `toml:"chat" json:"chat,omitempty"`
	Title    string `toml:"title" json:"title,omitempty"`
}
