package panel

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// PausedAdvice is for a panel whose commands show nothing until the world plays.
const PausedAdvice = "The world is paused. Press Space to play."

// FollowPause keeps a flag true while the world is paused, and tells of each change.
func FollowPause(host plugin.Host, paused *bool, changed func()) error {
	_, err := transport.Subscribe(host.Node(), plugin.WorldTopic(host, "stats"), func(statistics *msgs.WorldStatistics) {
		if statistics.GetPaused() != *paused {
			*paused = !*paused
			changed()
		}
	})
	return err
}
