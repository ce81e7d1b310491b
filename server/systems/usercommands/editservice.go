package usercommands

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/hands"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/history"
	"github.com/pergola-sim/pergola/server/transport"
)

// editing is the state of the edit service, whose changes can be undone.
type editing struct {
	history   *history.History
	described *msgs.EditHistory
	publisher *transport.Publisher[*msgs.EditHistory]
	// replies wait for the end of the step, so that whoever sends one edit after
	// another has physics take in each before the next.
	replies []func()
}

func (c *commands) serveEdits() (err error) {
	c.history, c.described = history.New(c.entities), &msgs.EditHistory{}
	if c.publisher, err = transport.Advertise[*msgs.EditHistory](c.node, c.prefix+"edit/history"); err != nil {
		return err
	}
	return transport.Serve(c.node, c.prefix+"edit", func(request *msgs.EditRequest, reply func(*msgs.EditReply)) {
		var insertions []*msgs.EntityFactory
		for _, change := range request.GetEdits() {
			if insertion := change.GetInsert(); insertion != nil {
				insertions = append(insertions, insertion)
			}
		}
		c.readThen(insertions, func(orders []order, err error) {
			newest := c.entities.View().Newest()
			if err == nil {
				err = c.act(request, orders)
			}
			answer := c.describeOutcome(newest, err)
			c.replies = append(c.replies, func() { reply(answer) })
		})
	})
}

// PostUpdate answers the edits of this step.
func (c *commands) PostUpdate(system.Step, ecs.View) {
	for _, reply := range c.replies {
		reply()
	}
	c.replies = nil
}

func (c *commands) act(request *msgs.EditRequest, orders []order) (err error) {
	ed := &editor{commands: c, orders: orders}
	preview := func() error {
		return c.history.Preview(request.GetGesture(), request.GetLabel(), func(step *history.Step) error {
			ed.step = step
			return ed.editAll(request.GetEdits())
		})
	}
	switch request.GetAction() {
	case msgs.EditRequest_APPLY:
		if len(request.GetEdits()) > 0 {
			err = preview()
		}
		c.history.Commit()
	case msgs.EditRequest_PREVIEW:
		if err = preview(); err == nil {
			c.hands.Hold(ed.pins) // What is moved would fall until the next preview.
		}
	case msgs.EditRequest_CANCEL:
		c.history.Cancel(request.GetGesture())
	case msgs.EditRequest_UNDO:
		err = c.history.Undo()
	case msgs.EditRequest_REDO:
		err = c.history.Redo()
	case msgs.EditRequest_SAVED:
		c.history.MarkSaved(request.GetRevision())
	case msgs.EditRequest_QUERY:
	default:
		err = fmt.Errorf("the action %v is not known", request.GetAction())
	}
	if !c.history.IsPreviewing() {
		c.hands.Hold(nil)
	}
	return err
}

func (c *commands) describeOutcome(newestBefore ecs.Entity, err error) *msgs.EditReply {
	c.announceHistory(0)
	reply := &msgs.EditReply{History: c.described}
	if err != nil {
		reply.Error = strings.ToValidUTF8(err.Error(), "?")
	}
	for e := newestBefore + 1; e <= c.entities.View().Newest(); e++ {
		if c.isTopLevel(e) {
			reply.Created = append(reply.Created, uint64(e))
		}
	}
	return reply
}

// announceHistory publishes the history if it has changed.
func (c *commands) announceHistory(resetSteps int) {
	description := c.history.Describe()
	if description.Sequence = c.described.GetSequence(); proto.Equal(description, c.described) {
		return
	}
	description.Sequence++
	c.described = description
	news := proto.CloneOf(description)
	news.ResetSteps = uint32(resetSteps)
	c.publisher.Publish(news)
}

// editor makes the edits of one step.
type editor struct {
	*commands
	step *history.Step
	// orders holds what has been read for the insertions still to come.
	orders []order
	// pins are the free models that have been moved.
	pins []hands.Pin
}

func (ed *editor) editAll(edits []*msgs.Edit) error {
	for _, edit := range edits {
		if err := ed.editWorld(edit); err != nil {
			return err
		}
	}
	return nil
}

func (ed *editor) editWorld(edit *msgs.Edit) error {
	switch change := edit.GetChange().(type) {
	case nil:
		return errors.New("an edit has no change in it")
	case *msgs.Edit_Insert:
		return ed.insertNext()
	case *msgs.Edit_Gravity:
		return ed.setGravity(change.Gravity.Vec3())
	case *msgs.Edit_StepSize:
		return ed.setStepSize(change.StepSize)
	case *msgs.Edit_RealTimeFactor:
		return ed.setRealTimeFactor(change.RealTimeFactor)
	}
	e := ecs.Entity(edit.GetEntity())
	if !ed.entities.Exists(e) {
		return fmt.Errorf("the entity with the id %d is not in the world", e)
	}
	return ed.editEntity(e, edit)
}

func (ed *editor) editEntity(e ecs.Entity, edit *msgs.Edit) error {
	switch change := edit.GetChange().(type) {
	case *msgs.Edit_Remove:
		return ed.delete(e)
	case *msgs.Edit_Copy:
		return ed.duplicate(e, change.Copy)
	case *msgs.Edit_Pose:
		return ed.move(e, change.Pose.Spatial())
	case *msgs.Edit_WorldPose:
		return ed.move(e, ed.inParent(e, change.WorldPose.Spatial()))
	case *msgs.Edit_Resize:
		return ed.resize(e, change.Resize.Vec3())
	case *msgs.Edit_Geometry:
		return ed.setGeometry(e, change.Geometry)
	case *msgs.Edit_IsStatic:
		return ed.setStatic(e, change.IsStatic)
	case *msgs.Edit_Mass:
		return ed.setMass(e, change.Mass)
	case *msgs.Edit_JointPosition:
		return ed.moveJoint(e, int(edit.GetAxis()), change.JointPosition)
	case *msgs.Edit_Light:
		return ed.setLight(e, change.Light.SDF())
	case *msgs.Edit_Transparency:
		return ed.setTransparency(e, change.Transparency)
	default:
		return ed.paint(e, edit)
	}
}
