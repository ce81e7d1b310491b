package statelog

import (
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// lead is how late a log may begin and still play from zero, as it does in Gazebo,
// whose first message comes after the first step.
const lead = time.Second

// Player shows a log in a store of entities, and publishes its topics again.
// Its methods belong to the step loop.
type Player struct {
	log      *Log
	cursor   *cursor
	stage    *stage
	relay    *relay
	keyframe func(at time.Duration) (*tableau, position)
	index    *index // nil if the file has key frames
	now      time.Duration
}

// Play shows the log's first state below the world of setup.Entities. Of the setup
// it also uses Node, Loader and Report. The log must pass [Log.CheckWorld].
func (l *Log) Play(setup *system.Setup) *Player {
	report := once(func(p problem.Problem) {
		if p.Place == (problem.Place{}) {
			p.Place = l.place
		}
		setup.Report(p)
	})
	p := &Player{
		log: l, keyframe: l.storedKeyframe, cursor: l.newCursor(newTableau(), beginning),
		stage: newStage(setup.Entities, &setup.Loader, l.folder, report), relay: newRelay(l, setup.Node, report),
	}
	if l.format != ownFormat {
		p.index = startIndex(l, maxIndexBytes)
		p.keyframe = p.index.keyframe
	}
	p.Seek(0)
	return p
}

// once passes each problem on only the first time, as a seek may meet it again, and only so many.
func once(report problem.Reporter) problem.Reporter {
	const enough = 100
	told := map[problem.Problem]bool{}
	return func(p problem.Problem) {
		if !told[p] && len(told) < enough {
			told[p] = true
			report(p)
		}
	}
}

// Span returns the times between which the log plays. The end comes sooner if damage is met.
func (p *Player) Span() (start, end time.Duration) {
	if p.log.start > lead {
		start = p.log.start
	}
	return start, p.log.end
}

// Advance plays on to a time, publishing each message on the way, and returns the time reached.
func (p *Player) Advance(to time.Duration) time.Duration {
	to = max(p.now, min(to, p.log.end))
	for p.cursor.take(to) {
		p.relay.publish(p.cursor.next.topic, p.cursor.next.message)
	}
	return p.arrive(to, false)
}

// Seek jumps either way, publishes the last message before that time of each topic,
// and returns the time reached.
func (p *Player) Seek(to time.Duration) time.Duration {
	start, end := p.Span()
	to = max(start, min(to, end))
	shown := max(to, p.log.firstState) // Before that there would be nothing to see.
	if world, at := p.keyframe(shown); shown < p.cursor.at.time || p.cursor.at.before(at) {
		p.cursor.close()
		p.cursor = p.log.newCursor(world, at)
	}
	p.cursor.skipTo(shown)
	return p.arrive(to, true)
}

func (p *Player) arrive(at time.Duration, jumped bool) time.Duration {
	p.cursor.tellOfDamage()
	p.now = min(at, p.log.end)
	p.stage.show(p.cursor.world, p.now, jumped)
	p.relay.catchUp(p.cursor.world.latest, jumped)
	return p.now
}

// Close stops reading. The entities stay.
func (p *Player) Close() {
	if p.index != nil {
		p.index.stop()
	}
	p.cursor.close()
	p.relay.close()
}
