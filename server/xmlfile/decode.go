package xmlfile

import (
	"regexp"

	"github.com/pergola-sim/pergola/server/internal/charset"
)

var declaredEncoding = regexp.MustCompile(`^(\s*<\?xml[^>]*?encoding\s*=\s*["'])[^"'>\n]*`)

// decode returns a file's text as UTF-8 with "\n" line ends. It goes by the bytes
// and not by the declared encoding, which editors seldom keep true.
func decode(data []byte) string {
	text, converted := charset.Decode(data)
	if converted {
		text = declaredEncoding.ReplaceAllString(text, "${1}UTF-8")
	}
	return text
}
