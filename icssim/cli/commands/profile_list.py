from icssim.cli.app import JsonFlag, profile_app
from icssim.cli.output import print_json, print_sections


@profile_app.command("list", epilog="Example: icssim profile list --json")
def list_command(json: JsonFlag = False) -> None:
    """List the bundled devices and channels in groups, with their sources."""
    from icssim.profiles.describing import list_profiles

    table = list_profiles()
    if json:
        print_json(table.to_dict("records"))
        return
    from icssim.reports.sections import Table

    header = ["name", "description", "source"]
    print_sections(
        [
            Table(header, rows[header].to_numpy().tolist(), len(header), caption=str(group).capitalize())
            for group, rows in table.groupby("group", sort=False)
        ]
    )
