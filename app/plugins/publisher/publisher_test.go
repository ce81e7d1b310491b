package publisher

import (
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestAMessageIsSentOnceOrUntilItIsStopped(t *testing.T) {
	f := plugintest.New(t, "")
	var heard []float64
	_, _ = transport.Subscribe(f.Host().Node(), "/speed", func(message *msgs.Double) { heard = append(heard, message.GetData()) })
	unpublished := func() bool {
		publishers, _ := f.Server.Bus().TopicEnds("/speed")
		return len(publishers) == 0
	}
	const order = `<topic>/speed</topic><message_type>gz_msgs.Double</message_type><message>data: 1.5</message>`
	f.Load(Register, order+"<frequency>0</frequency>")
	f.Tap("Send the message")
	f.UntilShown("Sent 1.")
	f.Until("the end", func() bool { return len(heard) > 0 && unpublished() })
	if len(heard) != 1 || heard[0] != 1.5 {
		t.Errorf("heard %v", heard)
	}

	f.Load(Register, order+"<frequency>500</frequency>")
	f.Tap("Send the message")
	f.Until("several more", func() bool { return len(heard) > 5 })
	f.Tap("Send the message")
	f.Until("the end", unpublished)
}

func TestWhatCannotBeSentOrHeardIsSaid(t *testing.T) {
	f := plugintest.New(t, "")
	for parameters, want := range map[string]string{
		"<message>dta: 1</message>":               "whose fields are header, data",
		"<message_type>StringMsgg</message_type>": "did you mean gz.msgs.StringMsg?",
		"<frequency>-1</frequency>":               "the frequency must be 0",
		"<topic>a b@</topic>":                     "Nothing was sent",
		"<frequency>0</frequency>":                "nothing subscribes",
	} {
		f.Load(Register, parameters)
		f.Tap("Send the message")
		f.UntilShown(want)
	}
}

func TestAnEmptyMessageStaysEmpty(t *testing.T) {
	f := plugintest.New(t, "")
	instance := f.Load(Register, "<message_type>gz.msgs.Twist</message_type><message></message>")
	if saved := f.Parameters(instance, "").Child("message").Text(); saved != "" {
		t.Errorf("the message is %q", saved)
	}
}
