// Package charset reads text in the encodings that editors save.
package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns UTF-8, UTF-16 or Latin-1 as UTF-8, with "\n" line ends and no
// byte-order mark, and says whether the encoding had to change.
func Decode(data []byte) (text string, converted bool) {
	text, converted = toUTF8(data)
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	return text, converted
}

func toUTF8(data []byte) (text string, converted bool) {
	if order, ok := utf16Order(data); ok {
		if out, err := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data); err == nil {
			return string(out), true
		}
	}
	if utf8.Valid(data) {
		return string(data), false
	}
	// Stray bytes are Latin-1, often pasted into a file that is otherwise UTF-8.
	var out strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		out.WriteRune(r)
		data = data[size:]
	}
	return out.String(), true
}

func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), bytes.HasPrefix(data, []byte{'<', 0}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), bytes.HasPrefix(data, []byte{0, '<'}):
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
}
