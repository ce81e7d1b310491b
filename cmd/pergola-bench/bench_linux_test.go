package main

import (
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Figures from different runs can be compared only while the worlds stay the same.
func TestStandardWorldsNeverChange(t *testing.T) {
	worlds := standardWorlds()
	for name, want := range map[string]string{
		"camera":     "e5887269fbfe0e15",
		"chains_20":  "9c0624204acf513e",
		"field_3000": "2755e3bd2d275dfc",
		"fleet_50":   "50cb1a23aeba33b0",
		"lidar":      "41f8eb5dd6170c05",
		"pile_300":   "7c027506ecbe5b2a",
		"rover":      "709459cfcc2152f6",
		"three":      "b58612c48b9440e2",
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(world(name, worlds[name])))); !strings.HasPrefix(got, want) {
			t.Errorf("%s has the digest %s, want %s", name, got, want)
		}
	}
}

func sampleResults(t *testing.T) *results {
	t.Helper()
	r, err := loadResults("")
	if err != nil {
		t.Fatal(err)
	}
	add := func(trial, program string, f figure, values ...float64) {
		if r.Runs[trial] == nil {
			r.forget(trial)
		}
		for _, value := range values {
			r.add(trial, program, run{Figures: map[figure]float64{f: value, peakMemory: 1e6}})
		}
	}
	add("rover", pergolaName, stepTime, 9e-6, 4e-6, 5e-6)
	add("rover", mujocoName, stepTime, 4e-6)
	add("rover", dartName, stepTime, 300e-6)
	add("rover", bulletName, stepTime, 90e-6, 110e-6)
	add("camera", pergolaName, timeFactor, 0.8)
	add("camera", dartName, timeFactor, 0.2)
	add("camera", bulletName, timeFactor, 0.18)
	add("window", pergolaName, frameRate, 29)
	add("pile_300", pergolaName, stepTime, 1e-3)
	r.add("pile_300", dartName, run{Figures: map[figure]float64{stepTime: 0.1, peakMemory: 1e9}, Steps: 52, Capped: true})
	return r
}

func TestTableComparesWithTheFasterEngineAndAdmitsLosses(t *testing.T) {
	text := sampleResults(t).tables()
	for _, want := range []string{
		"| Step of `rover` | 5.00 µs (4.00 to 9.00) | 4.00 µs (one run) | 300 µs (one run) | 100 µs (90.0 to 110) | **20.0×**, 0.800× on MuJoCo | 10×, met |",
		"| **4.00×** | 5×, **missed** |",
		"| 100 ms (stopped at step 52) | not run |",
		"| 30, **missed** |",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestOnlyRunsThatCannotChangeARatioAreLeftOut(t *testing.T) {
	r := sampleResults(t)
	for _, c := range []struct {
		row, program string
		want         bool
	}{
		{"rover", dartName, true}, {"rover", bulletName, false}, {"rover", pergolaName, false},
		{"camera", bulletName, false}, {"pile_300", dartName, true},
	} {
		trials, err := chooseTrials(c.row)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.isSettled(trials[0], program{name: c.program}); got != c.want {
			t.Errorf("%s on %s is settled: %t", c.program, c.row, got)
		}
	}
}

func TestPageKeepsItsProseAndGainsAChart(t *testing.T) {
	folder, r := t.TempDir(), sampleResults(t)
	page := filepath.Join(folder, "speed.md")
	if err := os.WriteFile(page, []byte("above\n"+beginMark+"old\n"+endMark+"below\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := r.writePage(page); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(page)
	if got := string(text); !strings.HasPrefix(got, "above\n") || !strings.HasSuffix(got, endMark+"below\n") ||
		strings.Contains(got, "old\n") || !strings.Contains(got, "(speed.svg)") || !strings.Contains(got, r.tables()) {
		t.Errorf("the page is\n%s", got)
	}
	var chart struct {
		Labels []string `xml:"text"`
	}
	text, _ = os.ReadFile(filepath.Join(folder, "speed.svg"))
	if err := xml.Unmarshal(text, &chart); err != nil || !strings.Contains(strings.Join(chart.Labels, "|"), "Step of rover|20.0×") {
		t.Errorf("the chart has the labels %q: %v", chart.Labels, err)
	}
	if r.writePage(filepath.Join(folder, "speed.svg")) == nil {
		t.Error("a file with no marks is accepted")
	}
}

func TestProgramThatLeavesOutWorkFailsItsRun(t *testing.T) {
	b := &bench{folder: t.TempDir()}
	for script, want := range map[string]string{
		"exit 0": "", "echo 'warning: lidar not loaded' >&2": "lidar not loaded", "echo broken; exit 3": "broken",
	} {
		if err := os.WriteFile(b.path("fake"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		_, err := b.measureStart(t.Context(), program{path: b.path("fake")}, "three")
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v", script, err)
		}
	}
}

func TestPergolasOwnGzIsNotTakenForGazebo(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("GAZEBO_PREFIX", filepath.Join(folder, "none"))
	t.Setenv("PATH", folder)
	gz := filepath.Join(folder, "gz")
	for remark, want := range map[string]string{"Copyright": gz, "This is Pergola 0.1.0, which acts as that version.": ""} {
		if err := os.WriteFile(gz, []byte("#!/bin/sh\necho 'Gazebo Sim, version 9.5.0'; echo '"+remark+"'"), 0o700); err != nil {
			t.Fatal(err)
		}
		if got, _ := findGazebo(); got != want {
			t.Errorf("with a gz that says %q, Gazebo is %q, want %q", remark, got, want)
		}
	}
}
