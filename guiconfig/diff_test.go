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
	if got != want {
		t.Errorf("change = %q, want %q", got, want)
	}
	wantPlugins(t, after, "Tree Stats Image Scene")
}
