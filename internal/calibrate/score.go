package calibrate

// DefaultCases fits into a free plan's day, with calls to spare.
const DefaultCases = 12

// nearby is how many lines away from a fault a finding may point and still have found it.
const nearby = 3
