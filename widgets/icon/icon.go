// Package icon holds Pergola's icons and draws them at any size and colour.
package icon

// Icon is the inside of an SVG picture of 24 by 24 units. Its shapes are outlined
// unless they say otherwise; only their coverage counts, not their colour.
type Icon string

const (
	solid = ` fill="#000"`
	shade = ` fill="#000" fill-opacity="0.22"`
)

// Controls.
const (
	Play         Icon = `<path d="M8.5 5.5V18.5L19 12Z"` + solid + `/>`
	Pause        Icon = `<path d="M7.5 6H9.5V18H7.5ZM14.5 6H16.5V18H14.5Z"` + solid + `/>`
	Step         Icon = `<path d="M6.5 6V18L15 12Z"` + shade + `/><path d="M18 6V18"/>`
	Reset        Icon = `<path d="M5.2 9C6.4 6.3 9 4.5 12 4.5C16.1 4.5 19.5 7.9 19.5 12C19.5 16.1 16.1 19.5 12 19.5C8.7 19.5 5.9 17.3 4.9 14.4M4.5 4.5V9.3H9.3"/>`
	Refresh      Icon = `<path d="M18.8 9C17.6 6.3 15 4.5 12 4.5C7.9 4.5 4.5 7.9 4.5 12C4.5 16.1 7.9 19.5 12 19.5C15.3 19.5 18.1 17.3 19.1 14.4M19.5 4.5V9.3H14.7"/>`
	Save         Icon = `<path d="M12 4V15M7.5 10.5L12 15L16.5 10.5M4.5 16V19.5H19.5V16"/>`
	Close        Icon = `<path d="M6.5 6.5L17.5 17.5M17.5 6.5L6.5 17.5"/>`
	ChevronDown  Icon = `<path d="M6.5 9.5L12 15L17.5 9.5"/>`
	ChevronRight Icon = `<path d="M9.5 6.5L15 12L9.5 17.5"/>`
	Dock         Icon = `<path d="M4 5H20V19H4Z"/><path d="M14 5H20V19H14Z"` + shade + `/>`
	Undock       Icon = `<path d="M10 6H5V19H18V14M14 4.5H19.5V10M19.5 4.5L11.5 12.5"/>`
	Grip         Icon = `<path d="M18 9L9 18M18 15L15 18"/>`
	Folder       Icon = `<path d="M3.5 6H9.5L11.5 8.5H20.5V18.5H3.5Z"` + shade + `/>`
	Plugins      Icon = `<path d="M4.5 4.5H10V10H4.5ZM4.5 14H10V19.5H4.5ZM14 14H19.5V19.5H14Z"` + shade + `/><path d="M16.75 4V10.5M13.5 7.25H20"/>`
)

// Signs.
const (
	Info    Icon = `<circle cx="12" cy="12" r="8.5"` + shade + `/><path d="M12 11.5V16"/><circle cx="12" cy="8.2" r="0.3"/>`
	Warning Icon = `<path d="M12 4L21 19.5H3Z"` + shade + `/><path d="M12 10V13.7"/><circle cx="12" cy="16.6" r="0.3"/>`
	Error   Icon = `<circle cx="12" cy="12" r="8.5"` + shade + `/><path d="M9.2 9.2L14.8 14.8M14.8 9.2L9.2 14.8"/>`
	Check   Icon = `<path d="M5.5 12.5L10 17L18.5 7.5"/>`
)

// Shapes and lights.
const (
	Box              Icon = `<path d="M12 12L20 7.5V16.5L12 21Z"` + shade + `/><path d="M12 21L4 16.5V7.5L12 3L20 7.5M4 7.5L12 12"/>`
	Sphere           Icon = `<path d="M3.5 12C5 16.5 19 16.5 20.5 12C20.5 16.7 16.7 20.5 12 20.5C7.3 20.5 3.5 16.7 3.5 12Z"` + shade + `/><circle cx="12" cy="12" r="8.5"/>`
	Cylinder         Icon = `<path d="M5 6.5C5 10.5 19 10.5 19 6.5V17.5C19 21.5 5 21.5 5 17.5Z"` + shade + `/><path d="M5 6.5C5 2.5 19 2.5 19 6.5"/>`
	Cone             Icon = `<path d="M12 3L19.5 17.5C19.5 21.8 4.5 21.8 4.5 17.5Z"/><path d="M4.5 17.5C6 13.8 18 13.8 19.5 17.5C19.5 21.8 4.5 21.8 4.5 17.5Z"` + shade + `/>`
	Capsule          Icon = `<path d="M7 8C7 1.3 17 1.3 17 8V16C17 22.7 7 22.7 7 16Z"/><path d="M7 8C8 10.7 16 10.7 17 8V15C16 17.7 8 17.7 7 15Z"` + shade + `/>`
	Ellipsoid        Icon = `<path d="M2.5 12C5 15.3 19 15.3 21.5 12C21.5 15.5 17.2 18.3 12 18.3C6.8 18.3 2.5 15.5 2.5 12Z"` + shade + `/><ellipse cx="12" cy="12" rx="9.5" ry="6.3"/>`
	PointLight       Icon = `<path d="M9.3 16.5C9.3 13.8 6.3 12.8 6.3 9C6.3 1.7 17.7 1.7 17.7 9C17.7 12.8 14.7 13.8 14.7 16.5Z"` + shade + `/><path d="M10 20H14"/>`
	DirectionalLight Icon = `<circle cx="12" cy="12" r="4"` + shade + `/><path d="M12 2.8V4.8M12 19.2V21.2M2.8 12H4.8M19.2 12H21.2M5.5 5.5L6.9 6.9M17.1 17.1L18.5 18.5M5.5 18.5L6.9 17.1M17.1 6.9L18.5 5.5"/>`
	SpotLight        Icon = `<path d="M9.5 3.5H14.5V6.5L18 12.5H6L9.5 6.5Z"` + shade + `/><path d="M12 16.5V20.5M7.3 16.3L5.3 19.8M16.7 16.3L18.7 19.8"/>`
)

// Things.
const (
	World     Icon = `<circle cx="12" cy="12" r="8.5"/><ellipse cx="12" cy="12" rx="3.7" ry="8.5"` + shade + `/><path d="M3.5 12H20.5"/>`
	Link      Icon = `<path d="M12 4.5L19.5 12L12 19.5L4.5 12Z"` + shade + `/>`
	Joint     Icon = `<circle cx="10" cy="14" r="3.2"` + shade + `/><path d="M12.3 11.7L19 5M13.2 14H21M7.7 16.3L4 20"/>`
	Visual    Icon = `<path d="M2.5 12C7 4 17 4 21.5 12C17 20 7 20 2.5 12Z"/><circle cx="12" cy="12" r="2.8"` + shade + `/>`
	Collision Icon = `<path d="M4.5 9V4.5H9M15 4.5H19.5V9M19.5 15V19.5H15M9 19.5H4.5V15"/><path d="M9.5 9.5H14.5V14.5H9.5Z"` + shade + `/>`
	Camera    Icon = `<path d="M3 6.5H15V17.5H3Z"` + shade + `/><path d="M15 10.5L21 7.5V16.5L15 13.5"/>`
)
