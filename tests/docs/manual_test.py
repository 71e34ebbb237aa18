"""The manual's C++ snippets compile, its links lead somewhere, and the layout that it describes holds."""

import json
import re
import shlex

from links import dead_links
from outside import BUILD, HEADER_FOLDERS, SOURCE, Case, main, run, write
from pages import PAGES, snippets


class Manual(Case):
    def test_each_cpp_snippet_compiles(self):
        lines = [f'#include "qa/{header.name}"' for header in sorted(SOURCE.glob("framework/*/include/qa/*.h"))]
        lines.append("using namespace qa; using namespace testing; using namespace std::chrono_literals;")
        found = snippets("cpp")
        for number, snippet in enumerate(found):
            code = re.sub(r"(?m)^#include .*", "", snippet.text)
            place = f'\n#line {snippet.line} "{snippet.page}"\n'
            declares = re.search(r"(?m)^(QA_SCENARIO|class )", code)
            opening = f"namespace snippet{number} {{" if declares else f"QA_SCENARIO(Snippet, Number{number}) {{"
            lines.append(opening + place + code + "}")
        self.assertGreater(len(found), 8)
        run(
            "g++",
            "-std=c++20",
            "-fsyntax-only",
            *(f"-I{folder}" for folder in HEADER_FOLDERS),
            write(self.scratch / "snippets.cpp", "\n".join(lines)),
        )

    def test_each_link_leads_to_a_file_and_a_heading(self):
        self.assertEqual(dead_links(PAGES, within=SOURCE), [])

    def test_the_check_of_links_finds_each_kind_of_dead_one(self):
        write(self.scratch / "outside.md", "")
        write(self.scratch / "manual/other page.md", "# The `qa_a` (b)\n## Twice\n## Twice\n```sh\n# comment\n```\n")
        dead = ["gone.md", "../outside.md", "#gone", "other%20page.md#comment", "other%20page.md#twice-2", ".#top"]
        alive = ["other%20page.md#the-qa_a-b", "other%20page.md#twice-1", "#top", ".", "https://example.com/a"]
        text = "".join(f"[`a`]({link})\n" for link in dead + alive)
        page = write(self.scratch / "manual/page.md", f"# Top\n{text}`f[0](code)`\n\n[name]: lost.md\n")
        self.assertEqual(dead_links([page], within=page.parent), [f"page.md: {link}" for link in [*dead, "lost.md"]])


class Rooms(Case):
    def finds(self, library, header):
        """Whether a source file of that library could include the header."""
        commands = json.loads((BUILD / "compile_commands.json").read_text())
        entry = next(each for each in commands if f"/{library}.dir/" in each["command"])
        folders = [word for word in shlex.split(entry["command"]) if word.startswith("-I")]
        probe = write(self.scratch / "probe.cpp", f'#if __has_include("{header}")\nfound\n#endif\n')
        return "found" in run("g++", "-E", *folders, probe, cwd=entry["directory"]).stdout

    def test_a_room_sees_only_the_rooms_that_it_links(self):
        for library, header in [
            ("qa_wire", "process/containment.h"),
            ("qa_wire", "qa/wait.h"),
            ("qa_mock", "base/text.h"),
        ]:
            self.assertTrue(self.finds(library, header), header)
        for library, header in [
            ("qa_wait", "agent/setup.h"),
            ("qa_wire", "qa/scenario.h"),
            ("qa_mock", "qa/wait.h"),
            ("qa_target", "qa/process.h"),
            ("qa_agent", "drivers/drivers.h"),
            ("lane_task", "base/text.h"),
        ]:
            self.assertFalse(self.finds(library, header), header)

    def test_no_two_headers_define_one_type(self):
        """The linker would take the functions of one for those of the other, and say nothing."""
        homes = {}
        for header in (each for folder in ("base", "mock", "framework") for each in (SOURCE / folder).rglob("*.h")):
            scope = ""
            for space, name in re.findall(
                r"(?m)^namespace (\S+) \{|^(?:struct|class) (\w+)(?: [^;]*)?\{", header.read_text()
            ):
                scope = space or scope
                if name:
                    homes.setdefault(f"{scope}::{name}", set()).add(header.name)
        self.assertIn("qa::Cell", homes)
        self.assertEqual({name: files for name, files in homes.items() if len(files) > 1}, {})

    def test_no_public_header_shows_a_library_that_users_do_not_link(self):
        run("grep", "-rE", "^#include <(boost|fmt|openssl|re2|valijson|yaml-cpp)/", *HEADER_FOLDERS, expect=1)


if __name__ == "__main__":
    main()
