site_name: raygrip
site_dir: build/site
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 2

extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 2}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: null
            extensions: [dataclasses, tools/reference.py]
            filters: ["!^_", "!^(for_entity|on_(add|insert|discard|remove|despawn)|requires)$"]
            members_order: source
            line_length: 100
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - Getting started:
      - tutorial.md
      - runtimes.md
      - web.md
      - simulator.md
      - samples.md
  - Robots and experiments:
      - robots.md
      - experiments.md
      - robot_models.md
      - mujoco.md
      - clutch.md
      - zenoh.md
      - episodes.md
      - trackers.md
  - Building a scene:
      - scene.md
      - materials.md
      - models.md
      - animation.md
      - views.md
      - cameras.md
      - sound.md
      - physics.md
  - Building panels:
      - ui.md
      - widgets.md
      - data.md
      - lists.md
      - plots.md
      - text.md
      - windows.md
  - Using hands:
      - interaction.md
      - gizmo.md
      - locomotion.md
      - moving_users.md
  - Writing and testing an app:
      - apps.md
      - scripts.md
      - headset.md
      - guest.md
      - developing.md
      - inspector.md
      - testing.md
      - traces.md
      - recording.md
      - bug_to_test.md
      - extending.md
  - Explanations:
      - ecs.md
      - picking.md
      - performance.md
      - architecture.md
      - contributing.md
  - Reference:
      - reference/raygrip.md
      - reference/scene.md
      - reference/ui.md
      - reference/interaction.md
      - reference/picking.md
      - reference/ecs.md
      - reference/xr.md
      - reference/loading.md
      - reference/audio.md
      - reference/physics.md
      - reference/recording.md
      - reference/bridges.md
      - reference/inspector.md
      - reference/testing.md
