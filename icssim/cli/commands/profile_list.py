from icssim.cli.app import JsonFlag, profile_app
from icssim.cli.output import print_json, print_table


@profile_app.command("list", epilog="Example: icssim profile list --json")
def list_command(json: JsonFlag = False) -> None:
    """List the bundled devices and channels, with their sources."""
    from icssim.profiles.describing import list_profiles

    table = list_profiles()
    if json:
        print_json(table.to_dict("records"))
    else:
        print_table(list(table.columns), table.to_numpy().tolist(), left=len(table.columns))
