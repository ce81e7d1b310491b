package icon

// The window's panels and their tools.
const (
	Search  Icon = `<circle cx="10.5" cy="10.5" r="6"/><path d="M15 15L20 20"/>`
	Plot    Icon = `<path d="M4 4V20H20.5M7.5 15.5L11 9.5L14.5 13.5L19.5 6"/>`
	Topic   Icon = `<circle cx="12" cy="12" r="1.6"` + solid + `/><path d="M8.2 8.2C6.1 10.3 6.1 13.7 8.2 15.8M15.8 8.2C17.9 10.3 17.9 13.7 15.8 15.8M5.3 5.3C1.8 9 1.8 15 5.3 18.7M18.7 5.3C22.2 9 22.2 15 18.7 18.7"/>`
	Send    Icon = `<path d="M4 4.5L20.5 12L4 19.5L6.8 12Z"` + shade + `/><path d="M6.8 12H13"/>`
	Edit    Icon = `<path d="M4.5 19.5L5.3 15.2L16 4.5L19.5 8L8.8 18.7Z"` + shade + `/><path d="M13.7 6.8L17.2 10.3"/>`
	Picture Icon = `<path d="M4 5H20V19H4Z"/><path d="M4 17L9.5 11L13.5 15L16 12.5L20 16.5V19H4Z"` + shade + `/><circle cx="15.7" cy="8.8" r="0.6"/>`
	Table   Icon = `<path d="M4 5H20V9.7H4Z"` + shade + `/><path d="M4 9.7V19H20V9.7M4 14.3H20M10 9.7V19"/>`
	Fit     Icon = `<path d="M4 6V18M20 6V18M7.5 12H16.5M10 9.5L7.5 12L10 14.5M14 9.5L16.5 12L14 14.5"/>`
	Sweep   Icon = `<path d="M4.5 14.5L13.5 5L20 11.5L12.5 19H9Z"/><path d="M8.8 10L13.5 5L20 11.5L15.2 16.3Z"` + shade + `/><path d="M12.5 19H20"/>`
	Clips   Icon = `<path d="M6 5.5H18V20.5H6Z"` + shade + `/><path d="M9.5 3.5H14.5V7.5H9.5Z"/>`
	Gear    Icon = `<path d="M12 3.5L19.4 7.75V16.25L12 20.5L4.6 16.25V7.75Z"` + shade + `/><circle cx="12" cy="12" r="3"/>`
)

// Blank takes an icon's room, to keep a row in line with others.
const Blank Icon = " "
