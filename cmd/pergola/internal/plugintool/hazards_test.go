package plugintool

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWhatCouldEndTheSimulatorIsNamedByItsLine(t *testing.T) {
	const source = `package p
import ("log"; system "os"; os "example.com/other")
func (s *S) Configure() {
	log.Fatalf("no") // hazard
	system.Exit(3) // hazard
	os.Exit(3)
	log.Print("fine")
	go s.careless() // hazard
	go func() { recover() }() // hazard
	go os.Work() // hazard
	go s.careful()
	go func() { defer func() { _ = recover() }() }()
}
func (s *S) careless() { defer s.Close() }
func (s *S) careful() { defer catch() }
func catch() { recover() }`
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "p.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	var got, want []int
	for i, line := range strings.Split(source, "\n") {
		if strings.HasSuffix(line, "// hazard") {
			want = append(want, i+1)
		}
	}
	hazards := findHazards(folder)
	for _, hazard := range hazards {
		got = append(got, hazard.Place.Line)
	}
	if !slices.Equal(got, want) || !strings.Contains(hazards.Error(), "p.go:5: warning: os.Exit ends the whole simulator") {
		t.Errorf("want the lines %v, got\n%v", want, hazards)
	}
}
