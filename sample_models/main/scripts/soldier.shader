// The helmet's net: cut out by its alpha, and seen from both sides.
models/players/soldier/acc/net
{
	cull none
	{
		map models/players/soldier/acc/net.tga
		alphaFunc GE128
		depthWrite
		rgbGen lightingDiffuse
	}
}

// A shader whose name is not that of its image.
models/weapons2/rifle/wood_and_steel
{
	{
		map models/weapons2/rifle/rifle.tga
		rgbGen lightingDiffuse
	}
}
