package transcript

import "strings"

// Heading names a message for a reader, such as "User · 2026-04-30 09:12 UTC".
func (m Message) Heading() string {
	role := string(m.Role)
	if role != "" {
		role = strings.ToUpper(role[:1]) + role[1:]
	}
	if m.Time.IsZero() {
		return role
	}
	return role + " · " + m.Time.UTC().Format("2006-01-02 15:04 MST")
}
