package xmlfile

import (
	"regexp"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
)

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*?encoding\s*=\s*["']([^"'>\n]*)`)

// decode returns a file's text as UTF-8 with "\n" line ends. It goes by the bytes
// and not by the declared encoding, which editors seldom keep true.
func decode(data []byte) string {
	text, _ := charset.Decode(data)
	// What is written back is UTF-8, and may have gained a name that needs it.
	if at := declaredEncoding.FindStringSubmatchIndex(text); at != nil && !strings.EqualFold(text[at[2]:at[3]], "UTF-8") {
		return text[:at[2]] + "UTF-8" + text[at[3]:]
	}
	return text
}
