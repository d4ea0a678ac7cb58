@rem The packaged app's `cairn` command: the same bin that npm installs, on the Node inside the app.
@setlocal
@set ELECTRON_RUN_AS_NODE=1
@set NODE_OPTIONS=
@"%~dp0..\Cairn.exe" "%~dp0app.asar\dist\bin.cjs" %*
