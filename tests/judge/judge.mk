.PHONY: judges

# The tests would fetch the games themselves, but they would hide the download's messages.
judges: packages-games
	@tools/setup/unpacked rtcw >/dev/null

test-tools: judges packages-openarena
	@tools/setup/unpacked openarena >/dev/null

demo: | judges
