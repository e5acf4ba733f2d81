import sys
from types import SimpleNamespace

import pytest

from raygrip.devices import openxr
from raygrip.xr import DeviceError
from tests.support import python

OWN_LAYER = """
import sys
from raygrip.devices.openxr import load_openxr

opened = []
sys.addaudithook(lambda event, arguments: event == "ctypes.dlopen" and opened.append(str(arguments[0])))
load_openxr()
import xr

class Mine(xr.DynamicApiLayerBase):
    def negotiate_loader_api_layer_interface(self, *_):
        pass

print(any("XrApiLayer_python" in name for name in opened))
Mine("XR_APILAYER_mine", json_path="layer")
print(any("XrApiLayer_python" in name for name in opened))
print("XR_APILAYER_mine" in str([layer.layer_name for layer in xr.enumerate_api_layer_properties()]))
"""


@pytest.mark.skipif(
    sys.platform != "linux", reason="elsewhere that library needs Visual Studio, or is absent"
)
def test_the_library_for_layers_in_python_loads_only_for_those_who_make_one(tmp_path):
    pytest.importorskip("xr", reason="pyopenxr does not load here")
    done = python("-c", OWN_LAYER, cwd=tmp_path)
    assert done.stdout.split() == ["False", "True", "True"], done.stderr


@pytest.mark.parametrize(
    ("platform", "cure"), [("win32", "x64"), ("linux", "glibc 2.34"), ("darwin", "Headsets need Windows")]
)
def test_where_pyopenxr_does_not_load_each_system_gets_its_own_cure(monkeypatch, platform, cure):
    monkeypatch.setitem(sys.modules, "xr", None)
    monkeypatch.setattr(openxr, "sys", SimpleNamespace(platform=platform, modules=sys.modules))
    with pytest.raises(DeviceError, match="pyopenxr cannot be loaded") as caught:
        openxr.load_openxr()
    assert cure in str(caught.value)
    assert ("Headsets need" in str(caught.value)) == (platform == "darwin")
