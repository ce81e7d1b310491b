package xmlfile_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

func TestARevisionKeepsWhatItDoesNotChange(t *testing.T) {
	const text = "<!-- a -- b -->\n<a x=\"1\" y=\"2\">\n\t<b/>\n\t<gz:c>1 &lt; 2</gz:c>\n\t<!-- d -->\n\t<d>\n\t\t<e/>\n\t</d>\n</a>\n"
	document, err := xmlfile.Parse([]byte(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	root := document.Roots()[0]
	var revision xmlfile.Revision
	if got := revision.Document(root.Child("d")); got != text || !revision.IsEmpty() {
		t.Errorf("with no change it writes %q", got)
	}
	revision.SetAttr(root, "x", `<"`)
	revision.RemoveAttr(root, "y")
	revision.Append(root.Child("b"), revision.String(root.Child("d")))
	revision.Replace(root.Child("gz:c"), "")
	revision.Replace(root.Child("d").Child("e"), "<f>\n  <g>two\nlines</g>\n</f>")
	revision.Append(root, "<h/>")
	const want = "<!-- a -- b -->\n<a x=\"&lt;&quot;\">\n\t<b>\n\t  <d>\n\t  \t<e/>\n\t  </d>\n\t</b>\n" +
		"\t<!-- d -->\n\t<d>\n\t\t<f>\n\t\t  <g>two\nlines</g>\n\t\t</f>\n\t</d>\n\t<h/>\n</a>\n"
	if diff := cmp.Diff(want, revision.Document(root)); diff != "" || string(document.Bytes()) != text {
		t.Errorf("the original changed, or (-want +got):\n%s", diff)
	}
}
