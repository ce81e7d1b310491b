package playbackscrubber

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// clock spells a time with hours only if the log is that long, so that its width stays the same.
func clock(d, longest time.Duration) string {
	ms := d.Milliseconds()
	if longest < time.Hour {
		return fmt.Sprintf("%02d:%02d.%03d", ms/60_000, ms/1000%60, ms%1000)
	}
	return fmt.Sprintf("%d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}

// readClock takes seconds, with or without minutes and hours before them.
func readClock(text string) (time.Duration, error) {
	parts := strings.Split(strings.TrimSpace(text), ":")
	seconds := 0.0
	for _, part := range parts {
		value, err := strconv.ParseFloat(part, 64)
		if seconds = 60*seconds + value; err != nil || len(parts) > 3 || !(value >= 0 && seconds < 1e9) {
			return 0, errors.New("write seconds, or a time such as 1:30.5")
		}
	}
	return time.Duration(seconds*1e9 + 0.5), nil
}
