"""Build folders as CMake makes them on Windows, restated from its generators' source."""

import json

import pytest
from doctor.patient import cmake_folder, diagnose, machine

ADA = machine("sm_89")
NVCC = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.4/bin/nvcc.exe"
CONFIGURE = "cmake -DCMAKE_CUDA_ARCHITECTURES=89-real b"
SOLUTIONS = {
    "demo.sln": '\ufeff\r\nProject("{8BC9CEB8}") = "ops", "src\\ops.vcxproj", "{1}"\r\nEndProject\r\n',
    "demo.slnx": '<Solution>\n  <Project Path="src/ops.vcxproj" Id="1"/>\n</Solution>\n',
}


def when(configuration):
    return f"Condition=\"'$(Configuration)|$(Platform)'=='{configuration}|x64'\""


def options(number):
    flag = f"--generate-code=arch=compute_{number},code=[compute_{number},sm_{number}]"
    return f"<AdditionalOptions>%(AdditionalOptions) &quot;{flag}&quot; -IC:\\a\\</AdditionalOptions><CodeGeneration />"


def project(settings, own=""):
    groups = [
        f"<ItemDefinitionGroup {when(each)}><ClCompile><AdditionalOptions>-arch=AVX2</AdditionalOptions></ClCompile>"
        f"<CudaCompile>{settings}</CudaCompile></ItemDefinitionGroup>"
        for each in ("Debug", "Release")
    ]
    sources = f'<CudaCompile Include="C:\\R&amp;D\\a.cu" /><CudaCompile Include="C:\\b.cu">{own}</CudaCompile>'
    return "\r\n".join(["\ufeff<Project>", *groups, f"<ItemGroup>{sources}</ItemGroup>", "</Project>"])


def solution_folder(host, cached, xml, solution="demo.sln"):
    folder = cmake_folder(host, cached)
    with (host.folder / "b/CMakeFiles/3.25.1/CMakeCUDACompiler.cmake").open("a") as script:
        script.write(f'set(CMAKE_CUDA_COMPILER "{NVCC}")\r\n')
    host.write(f"b/{solution}", SOLUTIONS[solution])
    host.write("b/src/ops.vcxproj", xml)
    host.write("b/removed.vcxproj", project(options(35)))
    return folder


@pytest.mark.parametrize("solution", SOLUTIONS)
@pytest.mark.parametrize(
    "settings", [options(52), "<CodeGeneration>compute_52,compute_52;compute_52,sm_52</CodeGeneration>"]
)
def test_a_cached_default_in_a_solution(host, solution, settings):
    folder = solution_folder(host, "52", project(settings), solution)
    for path in (folder, f"b/{solution}"):
        report = diagnose(host, ADA, path)
        assert (report.found, report.fix, report.notes) == (["error build-cached-default"], CONFIGURE, [])
        assert f"{NVCC} compiles C:/R&D/a.cu, C:/b.cu" in report.text


def test_a_project_that_overrides_the_cache_is_judged_by_its_own_flags(host):
    assert diagnose(host, ADA, solution_folder(host, "52", project(options(89)))).all == []
    assert diagnose(host, ADA, solution_folder(host, "89", project(options(90)))).found == ["error build-wrong-target"]


def test_one_source_in_one_configuration(host):
    own = f"<AdditionalOptions {when('Release')}>-arch=sm_90</AdditionalOptions>"
    report = diagnose(host, ADA, solution_folder(host, "89", project(options(89), own)))
    assert report.found == ["error build-wrong-target"]
    assert [each["files"] for each in report.json["sources"]] == [["C:/R&D/a.cu", "C:/b.cu"], ["C:/b.cu"]]


def test_a_missing_or_cut_project_is_not_taken_for_empty(host):
    folder = solution_folder(host, "89", project(options(89))[:200])
    assert "ops.vcxproj: it is not a whole project" in host.refusal(2, "doctor b --on 8.9")
    (host.folder / "b/src/ops.vcxproj").unlink()
    assert diagnose(host, ADA, folder).found == ["warning build-unread"]


def test_ninjas_commands_in_windows_syntax(host):
    folder = cmake_folder(host, "89")
    host.write("b/CMakeFiles/ops.dir/flags.rsp", '-I"C:\\my dir\\\\" -IC:\\it\'s -gencode arch=compute_90,code=sm_90')
    program = NVCC.replace("/", "\\")
    command = f'"{program}" --options-file CMakeFiles\\ops.dir\\flags.rsp -x cu -c C:\\src\\a.cu'
    host.write(
        "b/compile_commands.json", json.dumps([{"directory": "C:/b", "command": command, "file": "C:/src/a.cu"}])
    )
    report = diagnose(host, ADA, folder)
    assert report.found == ["error build-wrong-target"] and f"{NVCC} compiles" in report.text
