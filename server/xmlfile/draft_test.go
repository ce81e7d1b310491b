package xmlfile_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
)

func TestDraftChangesACopyAndKeepsEveryLine(t *testing.T) {
	original := root(t, "<a x='1'>\n<gz::b>old</gz::b>\n<c>1 &lt; 2</c></a>")
	draft, elsewhere := original.Draft(), problem.Place{File: "other.xml", Line: 9}
	draft.SetAttr("x", "2").SetAttr("gz:y", "3")
	draft.Set("gz::b", "new", elsewhere)
	draft.Set("d/e", "deep", elsewhere)
	made := draft.Element()

	const want = "<a x=\"2\" gz:y=\"3\">\n  <gz::b>new</gz::b>\n  <c>1 &lt; 2</c>\n  <d>\n    <e>deep</e>\n  </d>\n</a>"
	if made.String() != want || !made.Equal(root(t, want)) {
		t.Errorf("got %s", made)
	}
	if made.Child("c").Place().Line != 3 || made.Child("d").Child("e").Place() != elsewhere || made.Child("c").Parent() != made {
		t.Error("a place or a parent is lost")
	}
	if original.Child("gz::b").Text() != "old" {
		t.Error("the original has changed")
	}
}
