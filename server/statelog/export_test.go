package statelog

// OwnFormat lets the tests ask for a log of each version.
const OwnFormat = ownFormat
