// The helmet's net: cut out by its alpha, and seen from both sides.
models/players/soldier/acc/net
{
	implicitMask -
}
