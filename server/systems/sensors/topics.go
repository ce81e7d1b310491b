package sensors

import (
	"cmp"
	"errors"
	"path"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/systems/sensors/internal/optics"
	"github.com/pergola-sim/pergola/server/transport"
)

// topics holds a camera's ends of the bus.
type topics struct {
	node *transport.Node
	// base is the name that the others are made from.
	base         string
	image, depth stream[*msgs.Image]
	points       stream[*msgs.PointCloudPacked]
	info         stream[*msgs.CameraInfo]
	// closers withdraw all that is open.
	closers []func()
}

// stream is a topic and the count of its messages. Its publisher is nil if this kind of camera lacks it.
type stream[M proto.Message] struct {
	publisher *transport.Publisher[M]
	sent      uint64
}

// connect opens the camera's topics and its service under Gazebo's names.
func (c *camera) connect(base string) error {
	t := c.topics
	base, err := sensing.RepairTopic(base)
	if err != nil {
		return err
	}
	t.base = base
	info := path.Join(path.Dir(t.base), "camera_info")
	switch c.optics.Kind {
	case optics.ColorCamera:
		err = t.image.open(t, t.base)
	case optics.DepthCamera:
		err = errors.Join(t.depth.open(t, t.base), t.points.open(t, t.base+"/points"))
	case optics.RGBDCamera:
		info = t.base + "/camera_info"
		err = errors.Join(t.image.open(t, t.base+"/image"), t.depth.open(t, t.base+"/depth_image"), t.points.open(t, t.base+"/points"))
	}
	return errors.Join(err, t.info.open(t, cmp.Or(c.optics.InfoTopic, info)), c.listenForTrigger(), c.serveRate())
}

func (c *camera) listenForTrigger() error {
	if !c.optics.Triggered {
		return nil
	}
	topic, err := sensing.RepairTopic(cmp.Or(c.optics.TriggerTopic, c.topics.base+"/trigger"))
	if err != nil {
		return err
	}
	// Any message is a trigger, as in Gazebo, whether it says true or false.
	subscription, err := transport.Subscribe(c.topics.node, topic, func(*msgs.Boolean) { c.triggered = true })
	if err == nil {
		c.topics.closers = append(c.topics.closers, subscription.Close)
	}
	return err
}

func (c *camera) serveRate() error {
	withdraw, err := sensing.ServeRate(c.topics.node, c.topics.base, &c.schedule, c.report)
	c.topics.closers = append(c.topics.closers, withdraw)
	return err
}

func (s *stream[M]) open(t *topics, topic string) error {
	topic, err := sensing.RepairTopic(topic)
	if err != nil {
		return err
	}
	if s.publisher, err = transport.Advertise[M](t.node, topic); err == nil {
		t.closers = append(t.closers, s.publisher.Close)
	}
	return err
}

// ifSubscribed returns output if anyone listens, and otherwise none.
func (s *stream[M]) ifSubscribed(output optics.Outputs) optics.Outputs {
	if s.publisher != nil && s.publisher.HasSubscribers() {
		return output
	}
	return 0
}

// header returns the header of the stream's next message.
func (s *stream[M]) header(stamp time.Duration, frameID string) *msgs.Header {
	header := msgs.NewHeader(stamp, frameID)
	header.Add("seq", strconv.FormatUint(s.sent, 10))
	s.sent++
	return header
}

func (t *topics) subscribed() demand {
	return demand{
		outputs: t.image.ifSubscribed(optics.Image) | t.depth.ifSubscribed(optics.DepthImage) | t.points.ifSubscribed(optics.Points),
		info:    t.info.publisher.HasSubscribers(),
	}
}

func (t *topics) publishInfo(info *msgs.CameraInfo, stamp time.Duration, frameID string) {
	info.Header = msgs.NewHeader(stamp, frameID) // Gazebo does not number these.
	t.info.publisher.Publish(info)
}

func (t *topics) publishPictures(pictures optics.Pictures, stamp time.Duration, frameID string) {
	if image := pictures.Image; image != nil {
		image.Header = t.image.header(stamp, frameID)
		t.image.publisher.Publish(image)
	}
	if depth := pictures.DepthImage; depth != nil {
		depth.Header = t.depth.header(stamp, frameID)
		t.depth.publisher.Publish(depth)
	}
	if points := pictures.Points; points != nil {
		points.Header = t.points.header(stamp, frameID)
		t.points.publisher.Publish(points)
	}
}

func (t *topics) restartSequences() { t.image.sent, t.depth.sent, t.points.sent = 0, 0, 0 }

func (t *topics) close() {
	for _, withdraw := range t.closers {
		withdraw()
	}
}
