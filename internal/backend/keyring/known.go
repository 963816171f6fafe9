package keyring

// InFile lists the keys that lie in the file, for masking them. It never opens the system's keyring.
func InFile() []string {
	all, _ := read() // asking a back end says what is wrong with the file
	var keys []string
	for _, e := range all {
		keys = append(keys, e.Key)
	}
	return keys
}
