"""nbgrader's settings for fairlearnbook's sheets. Run nbgrader in this folder. Change them freely."""

import re
from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = re.sub(r"[^\w-]", "-", Path.cwd().name)

# Each answer cell comes with its own blank, or its bug, so nothing needs adding.
c.ClearSolutions.code_stub = {"python": ""}
c.ClearSolutions.text_stub = "*Double-click here to write your answer. Maths goes between dollar signs.*"

# A cell that runs for longer, in seconds, is stopped, and marking goes on with the next.
c.Execute.timeout = 30

# How `nbgrader zip_collect` tells whose sheet a file is.
c.ZipCollectApp.collector_plugin = "fairlearnbook.homework.collecting.Collector"
