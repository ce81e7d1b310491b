package resource_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/resource"
)

// inFolderWith makes empty files in a new working directory.
func inFolderWith(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o750), os.WriteFile(file, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func finder(environment map[string]string) *resource.Finder {
	return resource.NewFinder(func(name string) string { return environment[name] })
}

var searchPaths = map[string]string{
	"GZ_SIM_RESOURCE_PATH": strings.Join([]string{"", "first", "second"}, string(filepath.ListSeparator)),
	"SDF_PATH":             "sdf",
	"GZ_FILE_PATH":         "files",
}

// expectOrder removes each file once it has been found, and expects the next.
func expectOrder(t *testing.T, find func() (string, error), files ...string) {
	t.Helper()
	inFolderWith(t, files...)
	for _, want := range files {
		if got, err := find(); got != filepath.FromSlash(want) {
			t.Fatalf("found %q (%v), want %q", got, err, want)
		}
		if err := os.Remove(want); err != nil {
			t.Fatal(err)
		}
	}
	_, err := find()
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "GZ_SIM_RESOURCE_PATH") {
		t.Fatalf("got %v", err)
	}
	for _, file := range files {
		if !strings.Contains(err.Error(), filepath.FromSlash("/"+file)) {
			t.Errorf("%s is not among the places tried: %v", file, err)
		}
	}
}

func TestWorldSearchOrder(t *testing.T) {
	expectOrder(t, func() (string, error) { return finder(searchPaths).World("a.sdf") }, "a.sdf", "first/a.sdf", "second/a.sdf")
}

func TestModelSearchOrderIsTheSameForEveryScheme(t *testing.T) {
	for _, scheme := range []string{"", "model://", "package://", "file://"} {
		expectOrder(t, func() (string, error) { return finder(searchPaths).Model(scheme+"a.sdf", "robot/worlds/w.sdf") },
			"first/a.sdf", "second/a.sdf", "sdf/a.sdf", "a.sdf", "robot/worlds/a.sdf", "robot/worlds/models/a.sdf", "robot/models/a.sdf")
	}
}

func TestMeshSearchOrder(t *testing.T) {
	expectOrder(t, func() (string, error) { return finder(searchPaths).File("a.stl", "robot/model.sdf") },
		"robot/a.stl", "a.stl", "files/a.stl", "first/a.stl", "second/a.stl", "robot/models/a.stl")
}

func TestModelURIWithAThirdSlashIsStillSought(t *testing.T) {
	inFolderWith(t, "second/table/a.stl")
	if got, err := finder(searchPaths).File("model:///table/a.stl", "w.sdf"); got != filepath.Join("second", "table", "a.stl") {
		t.Errorf("found %q (%v)", got, err)
	}
}

func TestModelFolderNeedsAManifest(t *testing.T) {
	inFolderWith(t, "first/arm/model.sdf", "second/arm/manifest.xml", "first/bare/model.sdf")
	if got, err := finder(searchPaths).Model("model://arm", "w.sdf"); got != filepath.Join("second", "arm") {
		t.Errorf("found %q (%v)", got, err)
	}
	if _, err := finder(searchPaths).Model("model://bare", "w.sdf"); err == nil || !strings.Contains(err.Error(), "without model.config") {
		t.Errorf("got %v", err)
	}
}

func TestModelFindsItsOwnFilesAndItsNeighbours(t *testing.T) {
	inFolderWith(t, "parts/arm/model.config", "parts/arm/meshes/a.stl", "parts/hand/model.config")
	if _, err := finder(nil).File("model://arm/meshes/a.stl", "parts/arm/model.sdf"); err != nil {
		t.Error(err)
	}
	if _, err := finder(nil).Model("model://hand", "parts/arm/model.sdf"); err != nil {
		t.Error(err)
	}
}

func TestROSPackageIsFoundFromAFileInsideIt(t *testing.T) {
	inFolderWith(t, "src/arm_description/meshes/a.stl")
	if _, err := finder(nil).File("package://arm_description/meshes/a.stl", "src/arm_description/urdf/parts/arm.urdf"); err != nil {
		t.Error(err)
	}
}

func TestNotFoundSuggestsANearNameThatExists(t *testing.T) {
	inFolderWith(t, "second/red_cart/model.config", "second/red_cart/meshes/Body.stl", "first/red_cars/notes.txt", "yard.sdf")
	f := finder(searchPaths)
	failure := func(_ string, err error) string { return fmt.Sprint(err) }
	for got, want := range map[string]string{
		failure(f.Model("model://red_car", "")):                `did you mean "model://red_cart"?`,
		failure(f.File("model://redcart/meshes/body.stl", "")): `did you mean "model://red_cart/meshes/Body.stl"?`,
		failure(f.World("yrad.sdf")):                           `did you mean "yard.sdf"?`,
	} {
		if !strings.HasSuffix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := failure(f.File("model://red_cart/meshes/wheel.dae", "")); strings.Contains(got, "did you mean") {
		t.Error(got)
	}
}

func TestAbsoluteURIIsTriedAlone(t *testing.T) {
	inFolderWith(t, "a.sdf")
	path, err := filepath.Abs("a.sdf")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := finder(nil).Model("file://"+path, ""); got != path {
		t.Errorf("found %q (%v)", got, err)
	}
	for _, uri := range []string{"model://", os.DevNull, path + "x"} {
		if got, err := finder(searchPaths).Model(uri, ""); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: found %q (%v)", uri, got, err)
		}
	}
}

func TestFuelURLsAreSoughtInTheCache(t *testing.T) {
	const owner = "home/.gz/fuel/fuel.example%3A8/acme/"
	inFolderWith(t, owner+"models/red cone/2/model.config", owner+"models/red cone/10/model.config",
		owner+"models/red cone/11/unfinished", owner+"models/red cone/2/meshes/Cone.dae",
		owner+"models/old%20cart/1/model.config", owner+"worlds/yard/3/yard.sdf", "home/.gz/secret")
	f := finder(map[string]string{"HOME": "home", "GZ_FUEL_CACHE_PATH": "not a folder"})
	for path, want := range map[string]string{
		"1.0/Acme/models/Red Cone":                         "models/red cone/10",
		"Acme//models/Red%20Cone/tip/":                     "models/red cone/10",
		"1.0/acme/models/red cone/2":                       "models/red cone/2",
		"1.0/acme/models/red cone/2/files/meshes/Cone.dae": "models/red cone/2/meshes/Cone.dae",
		"1.0/acme/models/Old Cart":                         "models/old%20cart/1",
		"1.0/acme/worlds/Yard":                             "worlds/yard/3/yard.sdf",
	} {
		if got, err := f.Model("https://fuel.example:8/"+path, ""); got != filepath.FromSlash(owner+want) {
			t.Errorf("%s: found %q (%v)", path, got, err)
		}
	}
	for path, message := range map[string]string{
		"1.0/acme/models/red cone/11": "downloads are off",
		"1.0/acme/models/absent":      "GZ_FUEL_CACHE_PATH",
		"1.0/acme":                    "has the form",
		"1.0/acme/models/red cone/2/files/../../../../../../secret": "has the form",
	} {
		if _, err := f.World("https://fuel.example:8/" + path); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: got %v, want %q", path, err, message)
		}
	}
}

func TestFuelCacheVariableBeatsHome(t *testing.T) {
	inFolderWith(t, "cache/h/o/models/m/1/model.config", "home/.gz/fuel/h/o/models/m/2/model.config")
	got, err := finder(map[string]string{"HOME": "home", "GZ_FUEL_CACHE_PATH": "cache"}).Model("https://h/o/models/m", "")
	if got != filepath.FromSlash("cache/h/o/models/m/1") {
		t.Errorf("found %q (%v)", got, err)
	}
}

func TestAFileURIHoldsAnAbsolutePathOfThisSystem(t *testing.T) {
	inFolderWith(t, "box/model.config", "box/a b.stl")
	folder, err := filepath.Abs("box")
	if err != nil {
		t.Fatal(err)
	}
	uri := "file:///" + strings.TrimPrefix(filepath.ToSlash(folder), "/")
	if got, err := finder(nil).Model(uri, ""); got != folder {
		t.Errorf("%s gives %q, %v", uri, got, err)
	}
	if got, err := finder(nil).File(uri+"/a%20b.stl", ""); got != filepath.Join(folder, "a b.stl") {
		t.Errorf("a file in %s gives %q, %v", uri, got, err)
	}
	for _, foreign := range []string{"file:///C:/gone/a.stl", `C:\gone\a.stl`} {
		_, err := finder(nil).File(foreign, "")
		if text := fmt.Sprint(err); strings.Contains(text, "add the folder") || strings.Contains(text, "path of Windows") == (runtime.GOOS == "windows") {
			t.Errorf("%s gives %v", foreign, err)
		}
	}
}
