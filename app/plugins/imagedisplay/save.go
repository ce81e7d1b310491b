package imagedisplay

import (
	"context"
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/app/plugins/internal/pictures"
	"github.com/pergola-sim/pergola/server/problem"
)

// save writes the picture as it is shown, named after its topic and simulated time.
func (d *display) save() {
	picture := d.stream.picture
	name := fmt.Sprintf("%s_%.3f", strings.ReplaceAll(strings.Trim(d.stream.topic, "/"), "/", "_"), d.stream.stamp.Seconds())
	d.host.Go(func(context.Context) {
		path, err := pictures.Save(picture, "", name)
		d.host.Do(func() {
			if err != nil {
				d.host.Report(problem.Place{}.Errorf("the frame was not saved: %v", err))
				return
			}
			d.host.Notify("Frame saved", path)
		})
	})
}
