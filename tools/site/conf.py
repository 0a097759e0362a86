"""Sphinx settings for the static book. tools/build_site.py lays the pages out beside this file."""

project = html_title = "fairlearnbook"
copyright = "2026 The fairlearnbook contributors. Text under CC BY 4.0, code under the MIT licence"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.mathjax"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the stored outputs are checked by the tests
nb_merge_streams = True
nb_code_prompt_show, nb_code_prompt_hide = "Show the imports", "Hide the imports"

autodoc_typehints = "none"
autodoc_member_order = "bysource"

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["book.css", "quiz.css", "explorers.css"]
html_js_files = ["book.js"]
html_copy_source = False
html_show_search_summary = False  # it would fetch pages, which fails from file://
mathjax_path = "mathjax/tex-mml-svg-mathjax-tex.js"
myst_update_mathjax = False  # web/maths.js has the settings
