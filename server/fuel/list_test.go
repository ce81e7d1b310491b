package fuel

import (
	"io"
	"iter"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/fuel/fueltest"
)

func names(listings iter.Seq2[Listing, error]) (string, error) {
	var all []string
	for listing, err := range listings {
		if err != nil {
			return "", err
		}
		all = append(all, listing.URL.Name)
	}
	return strings.Join(all, " "), nil
}

func TestListsRunOverPagesAndCanBeNarrowed(t *testing.T) {
	u := newUser(t)
	u.write(filepath.Join(u.root(), "config.yaml"), "servers:\n  - url: "+u.URL+"\n")
	for _, item := range []fueltest.Item{
		{Owner: "a", Name: "table", Collection: "Dining Room"}, {Owner: "a", Name: "chair"}, {Owner: "b", Name: "stable"},
		{Owner: "b", Name: ".."}, {Owner: "b", Name: "cart"}, {Owner: "a", Name: "farm", Kind: "worlds"},
	} {
		u.Add(item)
	}
	for query, want := range map[Query]string{
		{}: "table chair stable cart", {Kind: Worlds}: "farm", {Owner: "a"}: "table chair", {Search: "TABLE"}: "table stable",
		{Owner: "a", Collection: "Dining Room"}: "table", {Owner: "nobody"}: "",
	} {
		if got, err := names(u.client().List(t.Context(), query)); got != want || err != nil {
			t.Errorf("%+v: got %q, %v; want %q", query, got, err, want)
		}
	}
}

func TestAListEndsOrFailsWhateverTheServerSays(t *testing.T) {
	for reply, wantError := range map[string]bool{`[{"owner": "a", "name": "same page for ever"}]`: false, "": false, "<html>": true} {
		u := newUser(t)
		u.Intercept(func(w http.ResponseWriter, _ *http.Request) bool { _, _ = io.WriteString(w, reply); return true })
		if _, err := names(u.client().List(t.Context(), Query{Server: u.URL})); (err != nil) != wantError || len(u.Requests()) > 2 {
			t.Errorf("%q: error = %v after %d requests", reply, err, len(u.Requests()))
		}
	}
}

func TestTheCacheListsItsNewestWholeVersions(t *testing.T) {
	u := newUser(t)
	u.write(filepath.Join(u.root(), "config.yaml"), "servers:\n  - url: "+u.URL+"\n")
	url := u.Add(cone(2))
	u.wantFetch(url, "acme/models/red cone/2")
	u.write(u.inCache("acme/models/red cone/3/half"), "")
	u.write(u.inCache("acme/models/empty/1/half"), "")
	got := u.client().ListCached(Models)
	if len(got) != 1 || got[0].URL != (URL{u.URL, "acme", Models, "Red Cone", 2, ""}) || got[0].Path != u.inCache("acme/models/red cone/2") {
		t.Errorf("listings = %+v", got)
	}
}
