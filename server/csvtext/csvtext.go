// Package csvtext keeps a name from a user's file a text in the tables that are exported.
package csvtext

import "strings"

// Cell puts an apostrophe before a text that a spreadsheet would take for a formula.
// Quotes and commas are left to [encoding/csv].
func Cell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
