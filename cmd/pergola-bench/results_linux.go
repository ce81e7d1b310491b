package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
)

// results holds every run, by trial and then by program.
type results struct {
	Runs   map[string]map[string][]run
	Hashes map[string]string
}

// loadResults returns those in a file, or none if there is no file.
func loadResults(path string) (*results, error) {
	r := &results{map[string]map[string][]run{}, map[string]string{}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal(text, r)
	}
	if err != nil || r.Runs == nil || r.Hashes == nil {
		return nil, errors.Join(fmt.Errorf("%s does not hold results; remove it, or name another file", path), err)
	}
	return r, nil
}

func (r *results) save(path string) error {
	if path == "" {
		return nil
	}
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

func (r *results) forget(trial string) {
	r.Runs[trial] = map[string][]run{}
	delete(r.Hashes, trial)
}

func (r *results) add(trial, program string, result run) {
	r.Runs[trial][program] = append(r.Runs[trial][program], result)
}

// summary is one figure over a program's runs.
type summary struct {
	median, least, most float64
	runs                int
	cappedAt            uint64 // the steps of a run that was stopped early
}

func (r *results) summarise(trial, program string, f figure) (s summary) {
	var values []float64
	for _, result := range r.Runs[trial][program] {
		if values = append(values, result.Figures[f]); result.Capped {
			s.cappedAt = result.Steps
		}
	}
	if s.runs = len(values); s.runs > 0 {
		slices.Sort(values)
		s.median, s.least, s.most = (values[s.runs/2]+values[(s.runs-1)/2])/2, values[0], values[s.runs-1]
	}
	return s
}

// lead returns how many times better a program is than the best of its rivals, or zero
// if either side has not run.
func (r *results) lead(trial string, f figure, program string, rivals ...string) (lead float64) {
	own := r.summarise(trial, program, f)
	for _, name := range rivals {
		if rival := r.summarise(trial, name, f); own.runs > 0 && rival.runs > 0 {
			if ratio := f.advantage(own.median, rival.median); lead == 0 || ratio < lead {
				lead = ratio
			}
		}
	}
	return lead
}

// isSettled reports whether more runs of a program would change no ratio.
func (r *results) isSettled(t trial, p program) bool {
	lead := r.lead(t.key, t.decides, p.name, gazeboNames...)
	return p.isGazebo() && lead > 0 && lead < 1/outclassed || r.summarise(t.key, p.name, t.decides).cappedAt > 0
}

// advantage returns how many times better one value is than another.
func (f figure) advantage(value, other float64) float64 {
	if f == timeFactor || f == frameRate {
		return value / other
	}
	return other / value
}

// unit returns the unit in which to write a value, and its size.
func (f figure) unit(value float64) (name string, size float64) {
	switch {
	case f == peakMemory:
		return " MB", 1e6
	case f == stepTime && value < 1e-3:
		return " µs", 1e-6
	case f == stepTime || f == startTime && value < 1:
		return " ms", 1e-3
	case f == startTime:
		return " s", 1
	}
	return "", 1
}

func (f figure) format(value float64) string {
	name, size := f.unit(value)
	return digits(value/size) + name
}

// digits writes three significant figures, or all those before the point.
func digits(value float64) string {
	decimals := 2
	if value > 0 {
		decimals = max(0, 2-int(math.Floor(math.Log10(value))))
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}
