"""The mode "web": any headset's browser as the device. It needs the extra `web`."""

from raygrip._base.extras import missing
from raygrip.xr import Device, DeviceError, HeadsetOptions


def open_web(title: str, options: HeadsetOptions) -> Device:
    try:
        from .device import WebDevice

        return WebDevice(title, options)
    except ModuleNotFoundError as error:
        packages = "cryptography ifaddr msgspec platformdirs websockets>=15"
        raise DeviceError(missing('The mode "web"', "web", packages, error)) from None
