package fuel

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pergola-sim/pergola/server/fuel/fueltest"
)

func TestVersionsTipAndFiles(t *testing.T) {
	u := newUser(t)
	url := u.Add(cone(2))
	u.Add(cone(9))
	u.wantFetch(url, "acme/models/red cone/9")
	if got, want := u.Requests()[0].RequestURI, "/1.0/Acme/models/Red%20Cone/tip/Red%20Cone.zip?link=true"; got != want {
		t.Errorf("asked for %s, want %s", got, want)
	}
	u.wantFetch(url+"/2/files/meshes/Cone%20Tip.stl", "acme/models/red cone/2/meshes/Cone Tip.stl")

	u.Add(cone(10))
	asked := len(u.Requests())
	u.wantFetch(strings.Replace(url, "Acme/models/Red Cone", "ACME/models/red%20cone", 1), "acme/models/red cone/9")
	if _, err := u.fetch(url + "/2/files/absent"); !errors.Is(err, fs.ErrNotExist) || len(u.Requests()) != asked {
		t.Errorf("error = %v after %d more requests, want ErrNotExist after none", err, len(u.Requests())-asked)
	}
	for range 2 {
		if got, err := u.client().Update(t.Context(), parse(t, url)); got != u.inCache("acme/models/red cone/10") {
			t.Errorf("Update = %q, %v", got, err)
		}
	}
	u.wantFetch(url, "acme/models/red cone/10")
	if sent := u.archivesSent(); sent != 3 {
		t.Errorf("%d archives were sent for three versions", sent)
	}
}

func TestAWorldIsItsFirstSDFFile(t *testing.T) {
	u := newUser(t)
	url := u.Add(fueltest.Item{Owner: "Acme", Kind: "worlds", Name: "Yard", Files: map[string]string{"/": "", "/yard.sdf": "", "about.txt": ""}})
	u.wantFetch(url, "acme/worlds/yard/1/yard.sdf")
}

func TestWhatGazeboLeftHalfDoneIsReplaced(t *testing.T) {
	u := newUser(t)
	u.write(u.inCache("acme/models/red cone/1/half"), "")
	u.wantFetch(u.Add(cone(1)), "acme/models/red cone/1")
	if isFile(u.inCache("acme/models/red cone/1/half")) {
		t.Error("the old remains are still there")
	}
}

func TestAModelsOwnURIsArePointedAtItsVersion(t *testing.T) {
	u := newUser(t)
	const kept = `<uri>model://other/meshes/absent.stl</uri><include><uri>model://cone/model.sdf</uri></include>
		<plugin name="p"><file>model://cone/model.sdf</file></plugin><!-- <uri>model://cone/model.sdf</uri> -->`
	item := cone(3)
	item.Files["model.sdf"] = "<plugin name='q'/><uri>\n model://any_name/meshes/Cone Tip.stl </uri><uri>model://c/meshes/</uri>" + kept
	url := u.Add(item)
	u.wantFetch(url, "acme/models/red cone/3")
	got, _ := os.ReadFile(u.inCache("acme/models/red cone/3/model.sdf"))
	want := "<plugin name='q'/><uri>" + url + "/3/files/meshes/Cone Tip.stl</uri><uri>" + url + "/3/files/meshes</uri>" + kept
	if string(got) != want {
		t.Errorf("model.sdf is\n%s\nwant\n%s", got, want)
	}
}

func TestDependenciesComeTooEvenInACycle(t *testing.T) {
	u := newUser(t)
	base := u.URL + "/1.0/Acme/models/"
	cart, wheel := fueltest.Model("Acme", "cart", ""), fueltest.Model("Acme", "wheel", "")
	cart.Files["metadata.pbtxt"] = "dependencies {\n  uri: \"" + base + "wheel\"\n}\ndependencies { uri: \"model://local\" }\n" +
		"# dependencies { uri: \"" + base + "unwanted\" }"
	wheel.Files["model.config"] = "<model><depend><model><uri>" + base + "cart</uri></model></depend>" +
		"<depend><model><uri>" + base + "tyre</uri></model></depend></model>"
	u.Add(wheel)
	url := u.Add(cart)
	u.wantFetch(url, "acme/models/cart/1")
	if !isFile(u.inCache("acme/models/wheel/1/model.sdf")) || len(u.warnings) != 1 || !strings.Contains(u.warnings.Error(), "wheel lacks a dependency") {
		t.Errorf("the wheel is missing, or the warnings are wrong: %v", u.warnings)
	}
	if path, err := u.client().Update(t.Context(), parse(t, base+"wheel")); path == "" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Update = %q, %v; want the path and the tyre's error", path, err)
	}
}

func TestClientsThatRaceDownloadOnceAndSeeAWholeModel(t *testing.T) {
	u := newUser(t)
	url := parse(t, u.Add(cone(1)))
	var racers sync.WaitGroup
	for range 6 {
		racers.Go(func() {
			if folder, err := u.client().Fetch(t.Context(), url); !isFile(filepath.Join(folder, "model.sdf")) {
				t.Errorf("Fetch = %q, %v", folder, err)
			}
		})
	}
	racers.Wait()
	if sent := u.archivesSent(); sent != 1 {
		t.Errorf("the archive was sent %d times", sent)
	}
}

func TestProgressRunsToTheWholeAndEndsOnce(t *testing.T) {
	u := newUser(t)
	url := u.Add(cone(1))
	u.wantFetch(url, "acme/models/red cone/1")
	size := int64(len(fueltest.Zip(cone(1).Files)))
	first, last := u.progress[0], slices.IndexFunc(u.progress, func(p Progress) bool { return p.Done })
	if first != (Progress{URL: url, Name: "Red Cone"}) || last != len(u.progress)-1 || u.progress[last] != (Progress{url, "Red Cone", size, size, true}) {
		t.Errorf("progress = %+v", u.progress)
	}
}

func TestOfflineAsksNoServer(t *testing.T) {
	u := newUser(t)
	url := parse(t, u.Add(cone(1)))
	u.env["PERGOLA_OFFLINE"] = "1"
	for _, c := range []*Client{u.client(), NewClient(Options{Getenv: func(name string) string { return map[string]string{"HOME": u.env["HOME"]}[name] }})} {
		_, fetchErr := c.Fetch(t.Context(), url)
		_, listErr := names(c.List(t.Context(), Query{Server: u.URL}))
		if !errors.Is(fetchErr, ErrOffline) || !errors.Is(listErr, ErrOffline) || len(u.Requests()) > 0 {
			t.Errorf("errors = %v and %v after %d requests", fetchErr, listErr, len(u.Requests()))
		}
	}
}

func TestWhereTheCacheIs(t *testing.T) {
	u := newUser(t)
	url, chosen := parse(t, "https://h/o/models/m"), t.TempDir()
	wantUnder := func(root string, warnings int) {
		t.Helper()
		if got := u.client().CacheFolder(url); got != filepath.Join(root, "h", "o", "models", "m") || len(u.warnings) != warnings {
			t.Errorf("the folder is %s with the warnings %v, want it under %s", got, u.warnings, root)
		}
	}
	wantUnder(u.root(), 0)
	u.write(filepath.Join(u.root(), "config.yaml"), "cache:\n  path: ~/big disk\n")
	wantUnder(filepath.Join(u.env["HOME"], "big disk"), 0)
	u.env[cacheVariable] = chosen
	wantUnder(chosen, 0)
	u.write(filepath.Join(chosen, "config.yml"), "servers: [unclosed")
	wantUnder(chosen, 1)
	u.env[cacheVariable] = filepath.Join(chosen, "absent")
	wantUnder(filepath.Join(u.env["HOME"], "big disk"), 2)
}
