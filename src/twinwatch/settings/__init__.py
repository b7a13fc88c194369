"""One definition of each setting feeds the flags, the Action's inputs and the settings files."""

from twinwatch.settings.definition import SPECS, Settings, Spec
from twinwatch.settings.loading import from_folder, load

__all__ = ["SPECS", "Settings", "Spec", "from_folder", "load"]
