package guiconfig

import "testing"

func TestDiffSparesWhatItCan(t *testing.T) {
	before := parse(t, `
		<plugin filename="Image" name="left"><topic>l</topic></plugin>
		<plugin filename="Image" name="right"><topic>r</topic></plugin>
		<plugin filename="Scene"><gz-gui><title>A</title></gz-gui><sky/></plugin>
		<plugin filename="Stats"><topic>a</topic></plugin>`)
	after := parse(t, `
		<plugin filename="Tree"/>
		<plugin filename="Stats"><topic>b</topic></plugin>
		<plugin name="right" filename="Image"> <!-- moved --> <topic> r </topic> </plugin>
		<plugin filename="Scene"><sky/><gz-gui><title>B</title></gz-gui></plugin>`)
	change := Diff(before, after)
	pairs := func(pairs []Pair) string {
		var plugins []*Plugin
		for _, p := range pairs {
			plugins = append(plugins, p.Before, p.After)
		}
		return list(plugins, true)
	}
	got := [...]string{
		pairs(change.Kept), pairs(change.Rearranged), pairs(change.Restarted),
		list(change.Added, true), list(change.Removed, true),
	}
	want := [...]string{"Image:right Image:right", "Scene Scene", "Stats Stats", "Tree", "Image:left"}
	if got != want || change.Window {
		t.Errorf("change = %q, window %v; want %q", got, change.Window, want)
	}
	wantPlugins(t, after, "Tree Stats Image Scene")
}

func TestDiffSeesTheWindow(t *testing.T) {
	before := parse(t, `<window><style material_accent="#fff"/></window>`+onePlugin)
	same := parse(t, `<window><style material_accent="white"/></window>`+onePlugin)
	other := parse(t, `<window><style material_accent="#ffe"/></window>`+onePlugin)
	if Diff(before, same).Window || !Diff(before, other).Window {
		t.Error("the window should differ only when a value does")
	}
}
