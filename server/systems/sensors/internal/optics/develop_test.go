package optics

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
)

func floats(t *testing.T, data []byte) []float32 {
	t.Helper()
	values := make([]float32, len(data)/floatSize)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestFormats(t *testing.T) {
	// sRGB 200, 100, 50 is 0.5776, 0.1274, 0.0319 in light, whose luminance is 0.21624.
	orange := color.RGBA{200, 100, 50, 255}
	for name, want := range map[string]struct {
		kind  msgs.PixelFormatType
		data  []byte
		saved color.Color
	}{
		"R8G8B8":      {msgs.PixelFormatType_RGB_INT8, bytes.Repeat([]byte{200, 100, 50}, 4), orange},
		"B8G8R8":      {msgs.PixelFormatType_BGR_INT8, bytes.Repeat([]byte{50, 100, 200}, 4), orange},
		"L8":          {msgs.PixelFormatType_L_INT8, []byte{55, 55, 55, 55}, color.Gray{Y: 55}},
		"L16":         {msgs.PixelFormatType_L_INT16, bytes.Repeat([]byte{14171 % 256, 14171 / 256}, 4), color.Gray16{Y: 14171}},
		"BAYER_RGGB8": {msgs.PixelFormatType_BAYER_RGGB8, []byte{200, 100, 100, 50}, color.Gray{Y: 50}},
		"BAYER_GRBG8": {msgs.PixelFormatType_BAYER_GRBG8, []byte{100, 200, 50, 100}, color.Gray{Y: 100}},
	} {
		c := mustRead(t, ColorCamera, "<image><width>2</width><height>2</height><format>"+name+"</format></image>")
		pictures := shoot(t, c, Image|File, Seed{}, uniform(200, 100, 50, 0))
		got := pictures.Image
		if got.GetPixelFormatType() != want.kind || !bytes.Equal(got.GetData(), want.data) || int(got.GetStep()) != len(want.data)/2 {
			t.Errorf("%s: got %v in rows of %d, as %v; want %v", name, got.GetData(), got.GetStep(), got.GetPixelFormatType(), want.data)
		}
		if saved := pictures.File.At(1, 1); saved != want.saved {
			t.Errorf("%s: saved %v, want %v", name, saved, want.saved)
		}
	}
}

func TestPointsLieOnTheSurfaceThatWasSeen(t *testing.T) {
	c := mustRead(t, RGBDCamera, `<image><width>16</width><height>12</height></image>
		<lens><intrinsics><fx>20</fx><fy>25</fy><cx>7</cx><cy>5</cy><s>3</s></intrinsics></lens>`)
	// The plane is x + 0.5 y - 0.25 z = 3, and a ray runs along (1, -ray.x, -ray.y).
	cloud := shoot(t, c, Points, Seed{}, func(ray point) ([3]byte, float32) {
		return [3]byte{1, 2, 3}, float32(3 / (1 - 0.5*ray.x + 0.25*ray.y))
	}).Points
	if len(cloud.GetData()) != 16*12*pointSize {
		t.Fatalf("the cloud has %d bytes", len(cloud.GetData()))
	}
	for record := range slices.Chunk(cloud.GetData(), pointSize) {
		p := floats(t, record)
		if off := p[0] + 0.5*p[1] - 0.25*p[2] - 3; math.Abs(float64(off)) > 1e-5 || !bytes.Equal(record[12:], []byte{3, 2, 1, 0}) {
			t.Fatalf("point %v is %g off the plane, with colour %v", p[:3], off, record[12:])
		}
	}
}

func TestDepthsOutOfRangeAreInfinite(t *testing.T) {
	// The three rays are at 45°, 0° and 45°.
	const lens = `<image><width>3</width><height>1</height></image><clip><near>1</near><far>10</far></clip>
		<lens><intrinsics><fx>1</fx><fy>1</fy><cx>1.5</cx><cy>0.5</cy></intrinsics></lens>`
	depth, rgbd := mustRead(t, DepthCamera, lens), mustRead(t, RGBDCamera, lens+`<depth_camera><clip><near>2</near><far>4</far></clip></depth_camera>`)
	inf := float32(math.Inf(1))
	for _, c := range []struct {
		camera *Camera
		drawn  float32
		want   []float32
	}{
		{depth, 0.95, []float32{-inf, -inf, -inf}},
		{depth, 7, []float32{7, 7, 7}},
		{depth, 8, []float32{inf, 8, inf}},
		{depth, inf, []float32{inf, inf, inf}},
		{rgbd, 1.5, []float32{-inf, -inf, -inf}},
		{rgbd, 3, []float32{3, 3, 3}},
		{rgbd, 5, []float32{inf, inf, inf}},
	} {
		if got := floats(t, shoot(t, c.camera, DepthImage|Points, Seed{}, uniform(0, 0, 0, c.drawn)).DepthImage.GetData()); !slices.Equal(got, c.want) {
			t.Errorf("%v m reads %v, want %v", c.drawn, got, c.want)
		}
	}
}

// moments returns the mean, the standard deviation, and the correlation with another series.
func moments(a, b []float64) (mean, deviation, correlation float64) {
	n := float64(len(a))
	for _, x := range a {
		mean += x / n
	}
	var variance, covariance float64
	for i, x := range a {
		variance += (x - mean) * (x - mean) / n
		covariance += (x - mean) * (b[i] - mean) / n
	}
	return mean, math.Sqrt(variance), covariance / variance
}

func TestNoiseHasItsMeanAndDeviationAndIsNewInEachFrame(t *testing.T) {
	c := mustRead(t, RGBDCamera, `<noise><type>gaussian</type><mean>0.02</mean><stddev>0.05</stddev></noise>`)
	var colors, depths [2][]float64
	for i, seed := range []Seed{{7, 1000}, {7, 1001}} {
		pictures := shoot(t, c, Image|DepthImage, seed, uniform(102, 102, 102, 0.4))
		for _, value := range pictures.Image.GetData() {
			colors[i] = append(colors[i], float64(value)/255)
		}
		for _, value := range floats(t, pictures.DepthImage.GetData()) {
			depths[i] = append(depths[i], float64(value))
		}
	}
	// With 76,800 samples the standard errors are 0.0002, 0.00013 and 0.004.
	for name, frames := range map[string][2][]float64{"colour": colors, "depth": depths, "depth against colour": {depths[0], colors[0]}} {
		mean, deviation, correlation := moments(frames[0], frames[1])
		if math.Abs(mean-0.42) > 0.001 || math.Abs(deviation-0.05) > 0.001 || math.Abs(correlation) > 0.02 {
			t.Errorf("%s: mean %.4f, deviation %.4f, correlation %.3f; want 0.42, 0.05, 0", name, mean, deviation, correlation)
		}
	}
}

func TestNoiseSaturatesAndDoesNotWrap(t *testing.T) {
	c := mustRead(t, ColorCamera, `<noise><stddev>0.02</stddev></noise>`)
	for pixel := range slices.Chunk(shoot(t, c, Image, Seed{}, uniform(0, 255, 0, 0)).Image.GetData(), 3) {
		if pixel[0] > 50 || pixel[1] < 205 {
			t.Fatalf("pure green became %v", pixel)
		}
	}
}

// spot is a soft light around a ray.
func spot(at point) scene {
	return func(ray point) ([3]byte, float32) {
		distance := math.Hypot(ray.x-at.x, ray.y-at.y) / 0.012
		return [3]byte{byte(255 * math.Exp(-distance*distance))}, 0
	}
}

func brightCenter(picture *msgs.Image) (center point) {
	width, total := int(picture.GetWidth()), 0.0
	for i := range len(picture.GetData()) / 3 {
		light, at := float64(picture.GetData()[3*i]), pixelCenter(i%width, i/width)
		center, total = point{center.x + light*at.x, center.y + light*at.y}, total+light
	}
	return point{center.x / total, center.y / total}
}

func TestDistortionPutsPointsWhereTheCalibrationSays(t *testing.T) {
	for coefficients, rays := range map[string][]point{
		// The last of these is outside the frame until the lens pulls it in.
		"<k1>-0.3</k1><k2>0.1</k2><k3>-0.01</k3>":  {{0, 0}, {0.3, -0.2}, {-0.6, 0.3}},
		"<k1>0.25</k1><p1>0.02</p1><p2>-0.03</p2>": {{0.4, 0.3}, {-0.45, 0.1}},
	} {
		c := mustRead(t, ColorCamera, "<distortion>"+coefficients+"</distortion>")
		k, d := c.Info(0).GetIntrinsics().GetK(), c.Info(0).GetDistortion().GetK()
		for _, ray := range rays {
			x, y := ray.x, ray.y
			r2 := x*x + y*y
			radial := 1 + d[0]*r2 + d[1]*r2*r2 + d[4]*r2*r2*r2
			want := point{
				k[2] + k[0]*(x*radial+2*d[2]*x*y+d[3]*(r2+2*x*x)),
				k[5] + k[4]*(y*radial+d[2]*(r2+2*y*y)+2*d[3]*x*y),
			}
			if got := brightCenter(shoot(t, c, Image, Seed{}, spot(ray)).Image); !(math.Hypot(got.x-want.x, got.y-want.y) < 0.1) {
				t.Errorf("%s: ray %v is seen at %.2f, want %.2f", coefficients, ray, got, want)
			}
		}
	}
}

func TestADistortionsCenterStaysPut(t *testing.T) {
	c := mustRead(t, ColorCamera, "<distortion><k1>0.5</k1><center>0.25 0.75</center></distortion>")
	want := point{80, 180}
	if got := brightCenter(shoot(t, c, Image, Seed{}, spot(c.projection.ray(want))).Image); !(math.Hypot(got.x-want.x, got.y-want.y) < 0.1) {
		t.Errorf("the centre is seen at %.2f, want %v", got, want)
	}
}

func TestOnlyADistortionThatFoldsLeavesBlackCorners(t *testing.T) {
	for k1, want := range map[string]byte{"-0.2": 255, "0.5": 255, "-1": 0, "-1e300": 0} {
		c := mustRead(t, ColorCamera, "<distortion><k1>"+k1+"</k1></distortion>")
		if corner := shoot(t, c, Image, Seed{}, uniform(255, 255, 255, 0)).Image.GetData()[0]; corner != want {
			t.Errorf("k1 = %s: the corner of a white scene is %d, want %d", k1, corner, want)
		}
	}
}

func TestAFrameOfTheWrongSizeIsAnError(t *testing.T) {
	c := mustRead(t, ColorCamera, "")
	if _, err := c.Develop(c.View(spatial.Identity(), Image), rendering.Frame{Color: []byte{1}}, Image, Seed{}); err == nil {
		t.Error("no error")
	}
}
