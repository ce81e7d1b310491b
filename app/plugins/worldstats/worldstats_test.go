package worldstats

import (
	"testing"
	"time"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestTheWorldsOwnStatisticsAreShown(t *testing.T) {
	f := plugintest.New(t, "")
	f.Load(Register, "")
	f.UntilShown("Sim time|00:00:00.000|Real-time factor|Paused|Real time|00:00:00.000|Iterations|0|")
}

func TestParametersChooseTheTopicAndTheFigures(t *testing.T) {
	f := plugintest.New(t, "")
	f.Load(Register, "<topic>/other</topic><real_time>false</real_time>")
	publisher, err := transport.Advertise[*msgs.WorldStatistics](f.Host().Node(), "/other")
	if err != nil {
		t.Fatal(err)
	}
	publisher.Publish(&msgs.WorldStatistics{
		SimTime: msgs.NewTime(101*time.Hour + 2*time.Minute + 3045*time.Millisecond), RealTimeFactor: 0.9876, Iterations: 12_003_040,
	})
	f.UntilShown("Sim time|101:02:03.045|Real-time factor|98.8 %|Iterations|12,003,040|")
}
