package icon

const cube = `<path d="M4 8.5H15.5V20H4ZM4 8.5L8.5 4H20V15.5L15.5 20M15.5 8.5L20 4"/>`

// The 3D view and its tools.
const (
	Snapshot Icon = `<path d="M3.5 7.5H7.5L9 5H15L16.5 7.5H20.5V18.5H3.5Z"` + shade + `/><circle cx="12" cy="12.7" r="3.2"/>`
	Record   Icon = `<circle cx="12" cy="12" r="8.5"/><circle cx="12" cy="12" r="4"` + solid + `/>`
	Stop     Icon = `<path d="M7.5 7.5H16.5V16.5H7.5Z"` + solid + `/>`
	Ruler    Icon = `<path d="M3 16L16 3L21 8L8 21Z"` + shade + `/><path d="M6.3 12.7L8.3 14.7M9.5 9.5L12 12M12.7 6.3L14.7 8.3"/>`
	Home     Icon = `<path d="M6 10V19.5H18V10L12 4.5Z"` + shade + `/><path d="M3.5 12.3L12 4.5L20.5 12.3M12 19.5V15.5"/>`

	// Each of these is a cube with one face filled. The faces that are turned away are paler.
	FromFront Icon = cube + `<path d="M4 8.5H15.5V20H4Z"` + near + `/>`
	FromTop   Icon = cube + `<path d="M4 8.5L8.5 4H20L15.5 8.5Z"` + near + `/>`
	FromRight Icon = cube + `<path d="M15.5 8.5L20 4V15.5L15.5 20Z"` + near + `/>`
	FromBack  Icon = cube + `<path d="M8.5 4H20V15.5H8.5Z"` + far + `/>`
	FromBelow Icon = cube + `<path d="M4 20L8.5 15.5H20L15.5 20Z"` + far + `/>`
	FromLeft  Icon = cube + `<path d="M4 8.5L8.5 4V15.5L4 20Z"` + far + `/>`
)

const (
	near = ` fill="#000" fill-opacity="0.6"`
	far  = ` fill="#000" fill-opacity="0.35" stroke="none"`
)
