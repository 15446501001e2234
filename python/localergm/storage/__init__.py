"""Keep results in files."""

from localergm.storage.archive import Saveable as Saveable
from localergm.storage.archive import load as load
from localergm.storage.archive import save as save
from localergm.storage.atomic import atomic_write as atomic_write
from localergm.storage.atomic import check_writable as check_writable
from localergm.storage.codec import storable as storable
