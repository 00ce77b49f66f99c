"""Says why pip could not install PyTorch on this system. `make` runs it, with any index given."""

import platform
import sys
import sysconfig


def cause(build: str, mac_version: str, python: str, index: str) -> str:
    """`build` is the platform that this Python was built for, such as `win-arm64`."""
    if build.startswith("macosx"):
        if build.endswith("x86_64"):
            return (
                "PyTorch no longer has a build for Intel Macs. On Apple silicon, this is an Intel "
                "build of Python: delete .venv, and use one for arm64."
            )
        if int(mac_version.partition(".")[0]) < 14:
            return f"PyTorch needs macOS 14 or later, and this is macOS {mac_version}."
    if build == "win-arm64":
        return "PyTorch has no build for Windows on ARM."
    if build == "win32" or build.endswith(("i686", "armv7l")):
        return "PyTorch needs a 64-bit Python, and this one has 32 bits."
    if index:
        return (
            "TORCH_INDEX gave no PyTorch. Check it, or leave it out to take the usual build, "
            "which on Linux is several gigabytes."
        )
    return (
        "PyTorch could not be installed; pip's message is above. Check the connection and the "
        f"free disk space. If pip found no version, Python {python} may be too new for PyTorch: "
        "delete .venv, and run `make PYTHON=python3.12`."
    )


if __name__ == "__main__":
    # A universal Python for the Mac runs as whatever the processor is.
    built_for = sysconfig.get_platform().replace("universal2", platform.machine())
    given = "".join(sys.argv[1:])
    sys.exit(cause(built_for, platform.mac_ver()[0], platform.python_version(), given))
