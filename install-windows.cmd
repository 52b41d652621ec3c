@echo off
rem Double-click this to install or upgrade Seamline. With arguments, it runs "seamline ARGS".
setlocal
set "here=%~dp0installer"
set status=1
if not exist "%here%\uv.txt" goto still_zipped

set "program=%LOCALAPPDATA%\seamline\program"
if defined SEAMLINE_HOME set "program=%SEAMLINE_HOME%\program"
for /f "usebackq tokens=1,2" %%a in ("%here%\uv.txt") do if "%%a"=="Windows" set "hash=%%b"
set "uv=%program%\uv-%hash:~0,8%\uv.exe"
if not exist "%uv%" powershell -NoProfile -ExecutionPolicy Bypass -File "%here%\get-uv.ps1" "%uv%" <nul
if not exist "%uv%" goto no_uv

set "UV_PYTHON_INSTALL_DIR=%program%\python"
if not defined UV_SYSTEM_CERTS set UV_SYSTEM_CERTS=1
rem The Python is uv's own, since one that is already here may be the Store's.
"%uv%" run --no-project --isolated --no-cache --python-preference only-managed --python "cpython>=3.11,<3.14" "%here%\run.py" %*
set status=%errorlevel%
goto finish

:still_zipped
echo Right-click the ZIP file, choose Extract All, and open this file in the new folder. 1>&2
goto finish

:no_uv
echo seamline: uv could not be set up, so nothing was installed. 1>&2

:finish
rem After a double click, the window would close before it could be read.
if "%~1"=="" if not defined SEAMLINE_ARGUMENTS pause
exit /b %status%
