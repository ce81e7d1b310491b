// Package charset reads text in the encodings that editors save.
package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode returns UTF-8, UTF-16, UTF-32 or Latin-1 as UTF-8, with "\n" line ends and no
// byte-order mark, and says whether the encoding had to change.
func Decode(data []byte) (text string, converted bool) {
	if wide := wideEncoding(data); wide != nil {
		if out, err := wide.NewDecoder().Bytes(data); err == nil {
			data, converted = out, true
		}
	}
	// Ctrl-Z ended a file in DOS, and some exporters still write it.
	data = bytes.TrimSuffix(bytes.TrimLeft(data, "\ufeff"), []byte("\x1a"))
	var out strings.Builder
	out.Grow(len(data))
	for more := true; more; {
		var part []byte
		part, data, more = bytes.Cut(data, []byte("\r"))
		converted = writeUTF8(&out, part) || converted
		if more && !bytes.HasPrefix(data, []byte("\n")) {
			out.WriteByte('\n')
		}
	}
	return out.String(), converted
}

// writeUTF8 takes stray bytes for Latin-1, which is often pasted into a file that is otherwise UTF-8.
func writeUTF8(out *strings.Builder, data []byte) (converted bool) {
	if utf8.Valid(data) {
		out.Write(data)
		return false
	}
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		out.WriteRune(r)
		data = data[size:]
	}
	return true
}

// wideEncoding goes by the byte-order mark, or else by the zeros beside the first two letters.
func wideEncoding(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	zerosAt := func(i int) bool {
		return len(data) >= 4 && data[i] == 0 && data[i+2] == 0 && data[1-i] != 0 && data[3-i] != 0
	}
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xff\xfe"), zerosAt(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts("\xfe\xff"), zerosAt(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
