package statelog

import (
	"fmt"
	"html"
	"math"
	"path/filepath"
	"strconv"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/actors"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

// Gazebo records an actor's script once, as a gz.msgs.Actor, and leaves the motion to whoever plays it.

// createScripted makes the entities of one of Gazebo's actors, or says why it cannot.
func (s *stage) createScripted(e *entity, parent ecs.Entity) ecs.Entity {
	loader, withSkin := s.decoder.Loader, s.decoder.Loader != nil
	if !withSkin {
		loader = &sdf.Loader{}
	}
	document, problems := loader.Parse([]byte(s.actorSDF(readMessage(e.get(scriptKind)), withSkin)), filepath.Join(s.folder, FileName))
	if err := problems.Err(); err != nil {
		s.decoder.Report(problem.Place{}.Warningf("actor %q not loaded: %s", e.get(nameKind), problem.From(err, problem.Place{})[0].Message))
		return ecs.None
	}
	s.scripted = true
	return component.CreateActor(s.decoder.Store, parent, document.Actor)
}

// perform moves Gazebo's actors to where their scripts have them.
func (s *stage) perform(now time.Duration) {
	if s.scripted {
		actors.Play(s.decoder.Store, now)
	}
}

func (s *stage) actorSDF(actor message, withSkin bool) string {
	text := `<sdf version="1.12"><actor name="a">`
	if skin := actor.text(4); withSkin && skin != "" {
		text += fmt.Sprintf("<skin><filename>%s</filename><scale>%s</scale></skin>", html.EscapeString(s.locate(skin)), actor.float(5))
		for _, a := range actor.messages(6) {
			text += fmt.Sprintf(`<animation name="%s"><filename>%s</filename><scale>%s</scale><interpolate_x>%d</interpolate_x></animation>`,
				html.EscapeString(a.text(1)), html.EscapeString(s.locate(a.text(2))), a.float(3), a.numbers[4])
		}
	}
	text += fmt.Sprintf("<script><loop>%d</loop><delay_start>%s</delay_start><auto_start>%d</auto_start>", actor.numbers[7], actor.float(8), actor.numbers[9])
	for _, t := range actor.messages(10) {
		text += fmt.Sprintf(`<trajectory id="%d" type="%s" tension="%s">`, t.numbers[1], html.EscapeString(t.text(2)), t.float(3))
		for _, waypoint := range t.messages(4) {
			var pose msgs.Pose
			_ = proto.Unmarshal([]byte(waypoint.text(2)), &pose) // What cannot be read is the origin.
			text += fmt.Sprintf("<waypoint><time>%s</time><pose>%s</pose></waypoint>", waypoint.float(1), appendPose(nil, pose.Spatial()))
		}
		text += "</trajectory>"
	}
	return text + "</script></actor></sdf>"
}

// message is one whose type Pergola has no other use for, by field number.
type message struct {
	numbers map[protowire.Number]uint64
	strings map[protowire.Number][][]byte
}

// readMessage stops at anything malformed.
func readMessage(data []byte) message {
	m := message{map[protowire.Number]uint64{}, map[protowire.Number][][]byte{}}
	for {
		field, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return m
		}
		_, _, tagSize := protowire.ConsumeTag(data)
		switch value := data[tagSize:]; kind {
		case protowire.VarintType:
			m.numbers[field], _ = protowire.ConsumeVarint(value)
		case protowire.Fixed32Type:
			bits, _ := protowire.ConsumeFixed32(value)
			m.numbers[field] = uint64(bits)
		case protowire.BytesType:
			content, _ := protowire.ConsumeBytes(value)
			m.strings[field] = append(m.strings[field], content)
		}
		data = data[size:]
	}
}

func (m message) text(field protowire.Number) string {
	if values := m.strings[field]; len(values) > 0 {
		return string(values[0])
	}
	return ""
}

func (m message) float(field protowire.Number) string {
	return strconv.FormatFloat(float64(math.Float32frombits(uint32(m.numbers[field]))), 'g', -1, 32)
}

func (m message) messages(field protowire.Number) (all []message) {
	for _, data := range m.strings[field] {
		all = append(all, readMessage(data))
	}
	return all
}
